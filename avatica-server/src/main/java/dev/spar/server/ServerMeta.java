package dev.spar.server;

import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Placeholder;
import dev.spar.jdbc.SessionMeta;
import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.ProtobufMeta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Runs the statements of stock Avatica clients, which take one result each, in frames of rows. */
final class ServerMeta extends SessionMeta implements ProtobufMeta {
  private static final AtomicInteger STATEMENTS = new AtomicInteger();
  private static final AtomicInteger LISTINGS = new AtomicInteger();

  private final Clients clients;
  private final Caller caller;
  private final boolean json;

  ServerMeta(Clients clients, Caller caller, boolean json) {
    super(connection -> clients.with(caller, connection.id, client -> client.session), LISTINGS);
    this.clients = clients;
    this.caller = caller;
    this.json = json;
  }

  /** The client's properties are ignored: it has no say in the server's settings. */
  @Override
  public void openConnection(ConnectionHandle on, Map<String, String> properties) {
    clients.open(caller, on.id);
  }

  @Override
  public void closeConnection(ConnectionHandle on) {
    clients.close(caller, on.id);
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle on, ConnectionProperties changes) {
    return clients.with(caller, on.id, client -> client.properties.merge(changes).setDirty(false));
  }

  @Override
  public Map<DatabaseProperty, Object> getDatabaseProperties(ConnectionHandle on) {
    return Map.of(DatabaseProperty.GET_DATABASE_PRODUCT_NAME, "Spar");
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle on) {
    return add(on, "", 0, null);
  }

  @Override
  public StatementHandle prepare(ConnectionHandle on, @Nullable String sent, long maxRows) {
    String text = orEmpty(sent);
    List<Placeholder> wanted =
        clients.with(caller, on.id, client -> placeholders(client.session, text));
    List<AvaticaParameter> parameters =
        IntStream.range(0, wanted.size()).mapToObj(i -> wanted.get(i).forAvatica(i + 1)).toList();
    return add(
        on,
        text,
        maxRows,
        Signature.create(List.of(), text, parameters, CursorFactory.LIST, StatementType.SELECT));
  }

  /** The client drops the message of a failure to prepare, so bad text fails when it is run. */
  private static List<Placeholder> placeholders(ConnectionTarget session, String text) {
    try {
      return session.placeholders(text);
    } catch (SQLException reportedLater) {
      return text.chars()
          .filter(letter -> letter == '?')
          .mapToObj(mark -> Placeholder.ANY)
          .toList();
    }
  }

  /** Protobuf delivers empty text as null. */
  private static String orEmpty(@Nullable String text) {
    return text == null ? "" : text;
  }

  private StatementHandle add(
      ConnectionHandle on, String text, long maxRows, @Nullable Signature signature) {
    // Negative, to stay clear of the numbers that listings get, which the client also closes.
    int id = STATEMENTS.updateAndGet(last -> last == Integer.MIN_VALUE ? -1 : last - 1);
    return clients.with(
        caller,
        on.id,
        client -> {
          if (client.statements.size() >= clients.limits.statements()) {
            throw new Failure(
                "BUSY",
                clients.limits.statements() + " statements are open, which is the server's limit");
          }
          StatementHandle handle = new StatementHandle(on.id, id, signature);
          client.statements.put(
              id, new StockStatement(client.session, handle, text, maxRows, json));
          return handle;
        });
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    clients.with(
        caller,
        handle.connectionId,
        client -> {
          client.session.release(handle.id);
          return client.statements.remove(handle.id) != null;
        });
  }

  private interface Use<T> {
    T of(StockStatement statement) throws SQLException;
  }

  private <T> T with(StatementHandle handle, Use<T> use) {
    return clients.with(
        caller,
        handle.connectionId,
        client -> {
          StockStatement statement = client.statements.get(handle.id);
          if (statement == null) {
            throw new Failure("RESULT_GONE", "the statement is closed");
          }
          return use.of(statement);
        });
  }

  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String text, long maxRows, int firstRows, PrepareCallback callback) {
    return with(
        handle,
        statement ->
            new ExecuteResult(List.of(statement.execute(orEmpty(text), maxRows, List.of(), 0))));
  }

  @Override
  public ExecuteResult execute(StatementHandle handle, List<TypedValue> values, int firstRows) {
    return with(
        handle, statement -> new ExecuteResult(List.of(statement.execute(values, firstRows))));
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(StatementHandle handle, List<String> texts) {
    return counts(
        texts.stream()
            .map(text -> with(handle, statement -> statement.execute(text, 1, List.of(), 1))));
  }

  @Override
  public ExecuteBatchResult executeBatch(StatementHandle handle, List<List<TypedValue>> rows) {
    return counts(
        rows.stream().map(values -> with(handle, statement -> statement.execute(values, 1))));
  }

  @Override
  public ExecuteBatchResult executeBatchProtobuf(
      StatementHandle handle, List<Requests.UpdateBatch> rows) {
    return executeBatch(
        handle,
        rows.stream()
            .map(row -> row.getParameterValuesList().stream().map(TypedValue::fromProto).toList())
            .toList());
  }

  private static ExecuteBatchResult counts(Stream<MetaResultSet> results) {
    return new ExecuteBatchResult(
        results.mapToLong(result -> Math.max(0, result.updateCount)).toArray());
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int rows) {
    return with(handle, statement -> statement.fetch(offset, rows));
  }
}
