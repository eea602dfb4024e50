package dev.spar.jdbc;

/**
 * The messages between the remote driver and a server. A request is {@link #VERSION}, a {@link
 * Verb}, the connection's id, a serial number, a statement's number and the verb's arguments. A
 * reply is true and the result, or false, an SQL state and a message.
 */
public final class Wire {
  public static final String PATH = "/jdbc";
  public static final String MEDIA_TYPE = "application/x-spar-jdbc";
  public static final int VERSION = 2;

  /** What a request asks for: to open a {@link ConnectionTarget}, or one of its methods. */
  public enum Verb {
    OPEN,
    CLOSE,
    PING,
    EXECUTE,
    FETCH,
    CANCEL,
    RELEASE,
    PLACEHOLDERS,
    LIST
  }

  /** Tags of values, which follow those of {@link Kind}. */
  static final int LIST = 32;

  static final int MAP = 33;
  static final int TABLE = 34;

  private Wire() {}
}
