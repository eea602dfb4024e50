package dev.spar.server;

import dev.spar.server.session.Caller;
import dev.spar.server.session.EngineSession;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Jobs;
import dev.spar.server.session.Recent;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC connections that are open on a server, by their caller and the id that the client chose.
 */
final class Clients {
  private static final int LONGEST_ID = 200;
  private static final int REMEMBERED_SERIALS = 1024;

  private record ConnectionKey(Caller caller, @Nullable String id) {}

  /** One connection. It is idle while no request for it is under way. */
  static final class Client {
    final EngineSession session;

    /** For a stock Avatica client, whose protocol keeps statements on the server. */
    final Map<Integer, StockStatement> statements = new ConcurrentHashMap<>();

    final ConnectionPropertiesImpl properties = new ConnectionPropertiesImpl();
    private final Recent<Long> serials = new Recent<>(REMEMBERED_SERIALS);
    private long highestSerial;
    private int requests;
    private long lastUsed = System.nanoTime();

    private Client(EngineSession session) {
      this.session = session;
    }

    /** Refuses a request that has been seen before, or is too old to tell. */
    synchronized void expect(long serial) {
      if (serial <= highestSerial - REMEMBERED_SERIALS / 2 || !serials.add(serial)) {
        throw Resends.refusal();
      }
      highestSerial = Math.max(highestSerial, serial);
    }

    private synchronized void count(int change) {
      requests += change;
      lastUsed = System.nanoTime();
    }

    private synchronized boolean isIdleFor(Duration time) {
      return requests == 0 && System.nanoTime() - lastUsed > time.toNanos();
    }
  }

  interface Use<T> {
    T of(Client client) throws SQLException;
  }

  final Limits limits;

  private final Jobs jobs;
  private final Map<ConnectionKey, Client> open = new ConcurrentHashMap<>();

  Clients(Jobs jobs, Limits limits) {
    this.jobs = jobs;
    this.limits = limits;
  }

  synchronized void open(Caller caller, @Nullable String id) {
    ConnectionKey key = new ConnectionKey(caller, id);
    if (id == null || id.length() > LONGEST_ID) {
      throw new Failure(
          "BAD_REQUEST", "a connection needs an id of at most " + LONGEST_ID + " characters");
    } else if (open.size() >= limits.connections() && !open.containsKey(key)) {
      throw new Failure(
          "BUSY", limits.connections() + " connections are open, which is the server's limit");
    }
    open.computeIfAbsent(key, absent -> new Client(new EngineSession(caller, jobs)));
  }

  <T> T with(Caller caller, @Nullable String id, Use<T> use) {
    Client client = open.get(new ConnectionKey(caller, id));
    if (client == null) {
      throw new Failure(
          "CONNECTION_GONE",
          "the server has no such connection: it was closed or idle for too long, its token was changed, or the server was restarted");
    }
    client.count(1);
    try {
      return use.of(client);
    } catch (SQLException e) {
      throw Failure.of(e);
    } finally {
      client.count(-1);
    }
  }

  int size() {
    return open.size();
  }

  void close(Caller caller, String id) {
    close(new ConnectionKey(caller, id));
  }

  private void close(ConnectionKey key) {
    Client client = open.remove(key);
    if (client != null) {
      try {
        client.session.close();
      } catch (SQLException e) {
        throw Failure.of(e);
      }
    }
  }

  void dropIdle() {
    open.forEach(
        (key, client) -> {
          if (key.caller.isRevoked() || client.isIdleFor(limits.idleTime())) {
            close(key);
          } else {
            client.session.dropIdle(limits.idleTime());
          }
        });
  }

  void closeAll() {
    open.keySet().forEach(this::close);
  }
}
