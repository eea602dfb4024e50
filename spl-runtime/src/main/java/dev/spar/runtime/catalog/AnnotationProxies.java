package dev.spar.runtime.catalog;

import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.Proxy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Java generates a class for each kind of annotation when it first reads one, which is a tenth of a
 * small script's time. Another core can do that while the library's classes load.
 */
final class AnnotationProxies implements Runnable {
  private AnnotationProxies() {}

  static void makeInBackground() {
    Thread thread = new Thread(new AnnotationProxies(), "spar-start");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void run() {
    for (Class<?> annotation :
        List.of(
            Retention.class,
            Target.class,
            Repeatable.class,
            SplFunction.class,
            Example.class,
            Example.All.class,
            Nullable.class,
            Option.class)) {
      Object unused =
          Proxy.newProxyInstance(
              annotation.getClassLoader(),
              new Class<?>[] {annotation},
              (proxy, method, arguments) -> null);
    }
  }
}
