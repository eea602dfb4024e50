package dev.spar.jdbc;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement.
 *
 * @param values what was bound by position, from 1
 * @param named what was bound by the name of the called script's parameter
 * @param maxRows for each result; 0 for all
 * @param fetchSize the most rows in a result's first block; 0 leaves it to the session
 * @param timeoutSeconds for the execution and for each fetch; 0 for none
 */
public record Request(
    String text,
    Map<Integer, @Nullable Object> values,
    Map<String, @Nullable Object> named,
    long maxRows,
    int fetchSize,
    int timeoutSeconds) {

  /** A bound value that is a table. */
  public record Table(List<String> names, List<List<@Nullable Object>> rows) {}
}
