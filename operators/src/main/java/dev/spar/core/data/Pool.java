package dev.spar.core.data;

/** Values that a {@link CodedColumn} refers to by number: records, lists or strings. */
public sealed interface Pool permits Store, Lists, Strings {
  int size();

  Object value(int code);

  Type valueType();
}
