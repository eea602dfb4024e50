package dev.spar.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** What a statement's parameters take. */
record SparParameterMetaData(List<Placeholder> placeholders) implements ParameterMetaData {
  private Placeholder at(int parameter) throws SQLException {
    if (parameter < 1 || parameter > placeholders.size()) {
      throw Failures.of(Failures.UNBOUND, "the statement has no parameter " + parameter);
    }
    return placeholders.get(parameter - 1);
  }

  @Override
  public int getParameterCount() {
    return placeholders.size();
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    return at(parameter).required() ? parameterNoNulls : parameterNullable;
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return at(parameter).kind().isNumber() || at(parameter).kind() == Kind.OTHER;
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return at(parameter).kind().precision();
  }

  @Override
  public int getScale(int parameter) {
    return 0;
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return at(parameter).kind().type().id;
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return at(parameter).kind().type().name;
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return at(parameter).kind().javaClass().getName();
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
