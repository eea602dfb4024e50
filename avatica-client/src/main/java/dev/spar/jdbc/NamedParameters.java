package dev.spar.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes a prepared statement callable. Of the hundred methods that this adds, each is a setter by
 * name, which has a twin by position, or serves OUT parameters, which scripts do not have.
 */
record NamedParameters(SparPreparedStatement statement) implements InvocationHandler {
  /** A position that no text uses, where the twin puts the value. */
  private static final int SPARE = Integer.MAX_VALUE;

  static CallableStatement around(SparPreparedStatement statement) {
    return (CallableStatement)
        Proxy.newProxyInstance(
            NamedParameters.class.getClassLoader(),
            new Class<?>[] {CallableStatement.class},
            new NamedParameters(statement));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    try {
      if (name.equals("equals")) {
        return proxy == arguments[0];
      } else if (method.getDeclaringClass() != CallableStatement.class) {
        return method.invoke(statement, arguments);
      } else if (!name.startsWith("set")) {
        throw Failures.of(
            Failures.UNSUPPORTED,
            "scripts have no OUT parameters: read their results as result sets");
      }
      Class<?>[] types = method.getParameterTypes();
      Object[] byPosition = arguments.clone();
      types[0] = int.class;
      byPosition[0] = SPARE;
      PreparedStatement.class.getMethod(name, types).invoke(statement, byPosition);
      statement.rename(SPARE, (String) arguments[0]);
      return null;
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }
}
