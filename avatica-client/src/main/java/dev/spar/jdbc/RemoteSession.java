package dev.spar.jdbc;

import dev.spar.jdbc.Wire.Verb;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.apache.calcite.avatica.AvaticaUtils;
import org.jspecify.annotations.Nullable;

/**
 * A session on a server. Executions and fetches have serial numbers, so that the server can refuse
 * one that Java or a proxy sends again.
 */
final class RemoteSession implements ConnectionTarget {
  private static final int CONNECT_MILLIS = 15_000;
  private static final int BRIEF_MILLIS = 30_000;

  private static final long BLOCK_BYTES = 1 << 20;

  /** How many rows of a result fill a block, as far as its last fetch shows. */
  private record Pace(int statement, int outcome, int rows) {}

  private final URL server;
  private final String token;
  private final @Nullable SSLSocketFactory sockets;
  private final String id = UUID.randomUUID().toString();
  private final AtomicLong serial = new AtomicLong();

  private volatile Pace pace = new Pace(0, 0, 0);

  private RemoteSession(URL server, String token, @Nullable SSLSocketFactory sockets) {
    this.server = server;
    this.token = token;
    this.sockets = sockets;
  }

  static RemoteSession open(URL server, String token, @Nullable SSLSocketFactory sockets)
      throws SQLException {
    RemoteSession session = new RemoteSession(server, token, sockets);
    session.send(session.message(Verb.OPEN, 0, 0), BRIEF_MILLIS);
    return session;
  }

  @Override
  public List<Outcome> execute(int statement, Request request) throws SQLException {
    int seconds = request.timeoutSeconds();
    int patience = seconds == 0 ? 0 : AvaticaUtils.toSaturatedInt(seconds * 1000L + BRIEF_MILLIS);
    return send(
            message(Verb.EXECUTE, serial.incrementAndGet(), statement).request(request), patience)
        .outcomes();
  }

  @Override
  public Block fetch(int statement, int outcome, int rows) throws SQLException {
    Pace known = pace;
    boolean paced = rows == 0 && known.statement == statement && known.outcome == outcome;
    WireReader reply =
        send(
            message(Verb.FETCH, serial.incrementAndGet(), statement)
                .number(outcome)
                .number(paced ? known.rows : rows),
            0);
    Block block = reply.block();
    pace = new Pace(statement, outcome, 1 + (int) (BLOCK_BYTES * block.rows() / reply.size()));
    return block;
  }

  @Override
  public void cancel(int statement) throws SQLException {
    send(message(Verb.CANCEL, 0, statement), BRIEF_MILLIS);
  }

  @Override
  public void release(int statement) throws SQLException {
    send(message(Verb.RELEASE, 0, statement), BRIEF_MILLIS);
  }

  @Override
  public List<Placeholder> placeholders(String text) throws SQLException {
    WireReader reply = send(message(Verb.PLACEHOLDERS, 0, 0).text(text), BRIEF_MILLIS);
    List<Placeholder> placeholders = new ArrayList<>();
    for (int left = reply.number(); left > 0; left--) {
      placeholders.add(new Placeholder(Kind.valueOf(reply.text()), reply.flag()));
    }
    return placeholders;
  }

  @Override
  public List<List<@Nullable Object>> list(Listing listing, @Nullable String pattern)
      throws SQLException {
    return send(message(Verb.LIST, 0, 0).text(listing.name()).value(pattern), 0).rows(0);
  }

  @Override
  public boolean isAlive(int seconds) {
    try {
      send(message(Verb.PING, 0, 0), AvaticaUtils.toSaturatedInt(seconds * 1000L));
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      send(message(Verb.CLOSE, 0, 0), BRIEF_MILLIS);
    } catch (SQLException unreachable) {
      // The server is gone, or will drop the session when it has been idle.
    }
  }

  private WireWriter message(Verb verb, long number, int statement) {
    return new WireWriter()
        .number(Wire.VERSION)
        .text(verb.name())
        .text(id)
        .word(number)
        .number(statement);
  }

  private WireReader send(WireWriter message, int timeoutMillis) throws SQLException {
    try {
      HttpURLConnection http = (HttpURLConnection) server.openConnection();
      if (sockets != null && http instanceof HttpsURLConnection secure) {
        secure.setSSLSocketFactory(sockets);
      }
      http.setConnectTimeout(
          timeoutMillis == 0 ? CONNECT_MILLIS : Math.min(timeoutMillis, CONNECT_MILLIS));
      http.setReadTimeout(timeoutMillis);
      http.setInstanceFollowRedirects(false);
      http.setRequestProperty("Authorization", "Bearer " + token);
      http.setRequestProperty("Content-Type", Wire.MEDIA_TYPE);
      http.setDoOutput(true);
      try (OutputStream body = http.getOutputStream()) {
        message.writeTo(body);
      }
      return reply(http);
    } catch (IOException e) {
      throw new SQLNonTransientConnectionException(
          "no answer from the server at " + server.getAuthority() + ": " + e.getMessage(),
          Failures.NO_CONNECTION,
          e);
    }
  }

  private WireReader reply(HttpURLConnection http) throws IOException, SQLException {
    int status = http.getResponseCode();
    byte[] bytes;
    try (InputStream body =
        status == HttpURLConnection.HTTP_OK ? http.getInputStream() : http.getErrorStream()) {
      bytes = body == null ? new byte[0] : body.readAllBytes();
    }
    if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
      throw Failures.of(
          Failures.BAD_TOKEN, "the server refused the token; give it as the password");
    } else if (status != HttpURLConnection.HTTP_OK
        || !Wire.MEDIA_TYPE.equals(http.getContentType())) {
      throw Failures.of(
          Failures.NO_CONNECTION,
          server.getAuthority()
              + " did not answer as a Spar server does (HTTP status "
              + status
              + ")");
    }
    WireReader reply = new WireReader(bytes);
    if (!reply.flag()) {
      throw Failures.of(reply.text(), reply.text());
    }
    return reply;
  }
}
