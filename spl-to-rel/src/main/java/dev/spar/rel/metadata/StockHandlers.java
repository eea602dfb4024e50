package dev.spar.rel.metadata;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's own answers, which only SQL's converter and stock rules ask for. Each handler takes
 * milliseconds to make and few are asked, so one object stands for all of them.
 */
final class StockHandlers {
  private static final MetadataHandlerProvider PROVIDER =
      new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);
  private static final Map<Class<?>, Object> MADE = new ConcurrentHashMap<>();
  private static final Object ALL =
      Proxy.newProxyInstance(
          BuiltInMetadata.class.getClassLoader(),
          Stream.of(BuiltInMetadata.class.getClasses())
              .flatMap(kind -> Stream.of(kind.getDeclaredClasses()))
              .filter(MetadataHandler.class::isAssignableFrom)
              .toArray(Class<?>[]::new),
          StockHandlers::ask);

  private StockHandlers() {}

  static <H> H of(Class<H> type) {
    return type.cast(ALL);
  }

  @SuppressWarnings("unchecked") // The method is that of a handler.
  private static @Nullable Object ask(Object all, Method question, Object[] arguments)
      throws Throwable {
    Object handler =
        MADE.computeIfAbsent(
            question.getDeclaringClass(),
            type -> PROVIDER.handler((Class<? extends MetadataHandler<?>>) type));
    try {
      return question.invoke(handler, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getTargetException();
    }
  }
}
