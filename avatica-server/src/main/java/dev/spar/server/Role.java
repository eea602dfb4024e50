package dev.spar.server;

/** What kind of work a named token may ask for. */
public enum Role {
  /** Call script files by name. They may do whatever the server allows. */
  CALL,
  /** Run any script or SQL, without changing a file or a database. */
  READ,
  /** Run any script or SQL, with whatever the server allows. */
  FULL
}
