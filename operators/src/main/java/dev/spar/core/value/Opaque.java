package dev.spar.core.value;

/** A value that is an object rather than data: a cursor, a file, a connection and the like. */
public interface Opaque {
  /** What it is, with its article, for messages: "a cursor". */
  String kind();
}
