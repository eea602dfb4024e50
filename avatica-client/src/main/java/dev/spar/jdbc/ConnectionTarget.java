package dev.spar.jdbc;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a connection talks to: the engine in this process, or a server. The caller numbers its
 * statements, and a session keeps something for one only while it has rows left to fetch. A caller
 * who cancels gives each execution a new number.
 */
public interface ConnectionTarget extends AutoCloseable {
  /** Runs a statement, in place of whatever it ran before. */
  List<Outcome> execute(int statement, Request request) throws SQLException;

  /**
   * The next rows of one of a statement's outcomes.
   *
   * @param rows the most that are wanted; 0 leaves it to the session
   */
  Block fetch(int statement, int outcome, int rows) throws SQLException;

  /** Stops a statement, even if it has yet to arrive; any thread may call this. */
  void cancel(int statement) throws SQLException;

  /** Drops the rows that a statement has left. */
  void release(int statement) throws SQLException;

  /** The values that a statement's text asks for. */
  List<Placeholder> placeholders(String text) throws SQLException;

  /** The rows of a listing, for the files whose names match a {@link NamePattern}. */
  List<List<@Nullable Object>> list(Listing listing, @Nullable String pattern) throws SQLException;

  /** Whether it still answers; 0 waits without limit. */
  boolean isAlive(int seconds);

  @Override
  void close() throws SQLException;

  /** What a session can list, and the values in each row. */
  enum Listing {
    /** The file's name. */
    TABLES,
    /** The file's name, the field's name, its position and the name of its {@link Kind}. */
    FIELDS,
    /** The script's name. */
    SCRIPTS,
    /**
     * The script's name, the parameter's name, its position, the name of its {@link Kind}, whether
     * it is required, its description and the text of its default.
     */
    PARAMETERS
  }
}
