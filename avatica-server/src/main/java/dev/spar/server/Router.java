package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.spar.api.Spar;
import dev.spar.jdbc.Wire;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Jobs;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Checks who is asking, passes the request to its endpoint, and logs it. */
final class Router implements HttpHandler {
  private static final Duration LONGEST_STALL = Duration.ofSeconds(60);

  private final Jobs jobs;
  private final Clients clients;
  private final Limits limits;
  private final long largestReply;
  private final byte[] token;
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
      Limits limits,
      String token,
      Consumer<String> accessLog,
      Consumer<Throwable> faultLog) {
    this.jobs = jobs;
    this.clients = clients;
    this.limits = limits;
    this.token = token.getBytes(UTF_8);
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
    long start = System.nanoTime();
    Exchange exchange = new Exchange(http, limits.requestBytes(), largestReply);
    active.add(exchange);
    Endpoint endpoint = scripts;
    try {
      if (exchange.path().equals("/health")) {
        health(exchange);
      } else {
        authorise(exchange);
        endpoint = endpointFor(exchange);
        endpoint.serve(exchange);
      }
      exchange.finish();
    } catch (RuntimeException | Error e) {
      Failure failure = Failure.of(e);
      if (failure.getCause() != null) {
        faultLog.accept(failure.getCause());
      }
      exchange.retract(failure);
      endpoint.refuse(exchange, failure);
      exchange.finish();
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

  private void authorise(Exchange exchange) {
    if (!MessageDigest.isEqual(presented(exchange.header("Authorization")), token)) {
      exchange.setHeader("WWW-Authenticate", "Basic realm=\"Spar\"");
      throw new Failure(
          "UNAUTHORIZED",
          "give the server's token, as Authorization: Bearer or as the Basic password");
    }
    // A browser that knows the password would send it for any page that asks.
    String origin = exchange.header("Origin");
    if (exchange.header("Sec-Fetch-Site").endsWith("-site")
        || !(origin.isEmpty() || origin.endsWith("://" + exchange.header("Host")))) {
      throw new Failure("ACCESS_DENIED", "requests from other web sites are refused");
    }
  }

  private static byte[] presented(String authorization) {
    String[] parts = authorization.strip().split(" ", 2);
    String credentials = parts.length < 2 ? "" : parts[1].strip();
    if (!parts[0].equalsIgnoreCase("Basic")) {
      return (parts[0].equalsIgnoreCase("Bearer") ? credentials : "").getBytes(UTF_8);
    }
    try {
      String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
      return pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8);
    } catch (IllegalArgumentException malformed) {
      return new byte[0];
    }
  }

  /** Drops idle connections and results, and clients who have stopped reading their reply. */
  void reap() {
    Duration stall = Collections.min(List.of(LONGEST_STALL, limits.idleTime()));
    guard(() -> active.forEach(exchange -> exchange.abortIfStalledFor(stall)));
    guard(clients::dropIdle);
  }

  /** Does housekeeping, of whose failure there is no client to tell. */
  void guard(Runnable chore) {
    try {
      chore.run();
    } catch (RuntimeException | OutOfMemoryError e) {
      faultLog.accept(e);
    }
  }

  void awaitQuiet(Duration patience) {
    long start = System.nanoTime();
    while (!active.isEmpty() && System.nanoTime() - start < patience.toNanos()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }
}
