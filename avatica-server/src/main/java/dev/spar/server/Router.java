package dev.spar.server;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.spar.api.Spar;
import dev.spar.jdbc.Wire;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Jobs;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Passes a request through the gate to its endpoint, and logs it. */
final class Router implements HttpHandler {
  private static final Duration LONGEST_STALL = Duration.ofSeconds(60);

  @SuppressWarnings("StaticAssignmentOfThrowable") // There is no room to make it when it is needed.
  private static final IOException NO_ROOM = new IOException("out of memory");

  private final Jobs jobs;
  private final Clients clients;
  private final Workers workers;
  private final Limits limits;
  private final long largestReply;
  private final Gate gate;
  private final Consumer<String> accessLog;
  private final Consumer<Throwable> faultLog;
  private final Set<Exchange> active = ConcurrentHashMap.newKeySet();
  private final Endpoint scripts;
  private final Endpoint esproc;
  private final Endpoint driver;
  private final Endpoint avatica;

  Router(
      Spar engine,
      Jobs jobs,
      Clients clients,
      Workers workers,
      String token,
      Consumer<String> accessLog,
      Consumer<Throwable> faultLog) {
    this.jobs = jobs;
    this.clients = clients;
    this.workers = workers;
    limits = clients.limits;
    gate = new Gate(token);
    this.accessLog = accessLog;
    this.faultLog = faultLog;
    largestReply = engine.size("spl.maxValueBytes", Integer.MAX_VALUE);
    scripts = new ScriptEndpoint(engine, jobs);
    esproc = new EsprocEndpoint(engine, jobs);
    driver = new DriverEndpoint(clients);
    avatica = new AvaticaEndpoint(clients);
  }

  @Override
  public void handle(HttpExchange http) throws IOException {
    try {
      route(http);
    } catch (OutOfMemoryError e) {
      throw NO_ROOM; // After an Error, the JDK's server would leave the client waiting.
    }
  }

  private void route(HttpExchange http) throws IOException {
    long start = System.nanoTime();
    Exchange exchange = new Exchange(http, limits.requestBytes(), largestReply);
    active.add(exchange);
    Endpoint endpoint = scripts;
    try {
      if (exchange.path().equals("/health") && exchange.onlyAsks()) {
        health(exchange);
      } else {
        gate.admit(exchange);
        endpoint = endpointFor(exchange);
        endpoint.serve(exchange);
      }
      exchange.finish(workers::answered);
    } catch (RuntimeException | Error e) {
      Failure failure = Failure.of(e);
      if (failure.getCause() != null) {
        faultLog.accept(failure.getCause());
      }
      exchange.retract(failure);
      endpoint.refuse(exchange, failure);
      exchange.finish(workers::answered);
    } finally {
      active.remove(exchange);
      accessLog.accept(exchange.logLine(System.nanoTime() - start));
    }
  }

  private Endpoint endpointFor(Exchange exchange) {
    String path = exchange.path();
    if (exchange.isPost() && (path.equals("/") || path.equals(Wire.PATH))) {
      return path.equals("/") ? avatica : driver;
    }
    return path.equals("/run") || path.startsWith("/scripts/") ? scripts : esproc;
  }

  private void health(Exchange exchange) throws IOException {
    boolean stopping = jobs.isRefusing();
    exchange.send(
        stopping ? 503 : 200,
        Exchange.JSON,
        "{\"status\":\"" + (stopping ? "stopping" : "ok") + "\"}\n");
  }

  /** Drops idle connections and results, and clients who have stopped reading their reply. */
  void reap() {
    Duration stall =
        limits.idleTime().compareTo(LONGEST_STALL) < 0 ? limits.idleTime() : LONGEST_STALL;
    active.forEach(exchange -> exchange.abortIfStalledFor(stall));
    clients.dropIdle();
  }

  boolean isIdle() {
    return active.isEmpty();
  }
}
