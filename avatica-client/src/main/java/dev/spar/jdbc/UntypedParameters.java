package dev.spar.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;

/** A statement's parameters, each of which takes any value. */
record UntypedParameters(int count) implements ParameterMetaData {
  @Override
  public int getParameterCount() {
    return count;
  }

  @Override
  public int isNullable(int parameter) {
    return parameterNullable;
  }

  @Override
  public boolean isSigned(int parameter) {
    return true;
  }

  @Override
  public int getPrecision(int parameter) {
    return 0;
  }

  @Override
  public int getScale(int parameter) {
    return 0;
  }

  @Override
  public int getParameterType(int parameter) {
    return Kind.OTHER.type().id;
  }

  @Override
  public String getParameterTypeName(int parameter) {
    return Kind.OTHER.type().name;
  }

  @Override
  public String getParameterClassName(int parameter) {
    return Object.class.getName();
  }

  @Override
  public int getParameterMode(int parameter) {
    return parameterModeIn;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw Failures.unsupported("unwrapping " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
