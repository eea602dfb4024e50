package dev.spar.jdbc;

import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/** Text with values. The session compiles the text when it first runs, and remembers it. */
final class SparPreparedStatement extends Setters {
  private static final Pattern COLLECTING =
      Pattern.compile("[\\s{]*calls\\s", Pattern.CASE_INSENSITIVE);

  private record Row(Map<Integer, @Nullable Object> values, Map<String, @Nullable Object> named) {}

  private final String text;
  private final Map<Integer, @Nullable Object> values = new HashMap<>();
  private final Map<String, @Nullable Object> named = new HashMap<>();
  private final List<Row> batch = new ArrayList<>();

  SparPreparedStatement(SparConnection connection, String text) throws SQLException {
    super(connection);
    this.text = text;
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    if (index < 1) {
      throw Failures.of(Failures.UNBOUND, "parameters are counted from 1");
    }
    values.put(index, Arguments.of(value));
  }

  /**
   * Gives the value that was last set at a position to a parameter of the called script instead.
   */
  void rename(int index, String parameter) {
    named.put(parameter, values.remove(index));
  }

  @Override
  public void clearParameters() {
    values.clear();
    named.clear();
  }

  @Override
  public boolean execute() throws SQLException {
    if (!collects()) {
      return run(text, values, named);
    }
    Row collected = new Row(byParameter(Row::values), byParameter(Row::named));
    batch.clear();
    return run(text, collected.values, collected.named);
  }

  /** Whether it is {@code calls}, which runs once for a whole batch. */
  private boolean collects() {
    return !batch.isEmpty() && COLLECTING.matcher(text).lookingAt();
  }

  private <K> Map<K, @Nullable Object> byParameter(Function<Row, Map<K, @Nullable Object>> part) {
    Map<K, @Nullable Object> sequences = new HashMap<>();
    for (K parameter : part.apply(batch.get(batch.size() - 1)).keySet()) {
      List<@Nullable Object> members = new ArrayList<>();
      batch.forEach(row -> members.add(part.apply(row).get(parameter)));
      sequences.put(parameter, members);
    }
    return sequences;
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    execute();
    return queryResult();
  }

  @Override
  public int executeUpdate() throws SQLException {
    return AvaticaUtils.toSaturatedInt(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    execute();
    return countOnly();
  }

  @Override
  public void addBatch() {
    batch.add(new Row(new HashMap<>(values), new HashMap<>(named)));
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  protected long[] executeBatchInternal() throws SQLException {
    if (!collects()) {
      return runEach(
          batch.size(), entry -> run(text, batch.get(entry).values, batch.get(entry).named));
    }
    long[] counts = new long[batch.size()];
    executeLargeUpdate();
    return counts;
  }

  /** A script's columns are known only once it has run. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    ResultSet current = getResultSet();
    return current == null ? null : current.getMetaData();
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return new SparParameterMetaData(session.placeholders(text));
  }
}
