package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.Spar;
import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import dev.spar.server.session.ScriptFinder;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Tells from its token whom a request is for. It refuses one without a known token, or that another
 * site's page had a browser send.
 */
final class Gate {
  private final Spar engine;
  private final String ownersHash;
  private final Caller owner;
  private final Map<String, Spar> namespaces = new HashMap<>();
  private final Map<Grant, Caller> granted = new HashMap<>();
  private volatile Map<String, Caller> byHash = Map.of();

  /** The server's own token has all of the engine, and sees every job. */
  Gate(Spar engine, String token) {
    this.engine = engine;
    ownersHash = Tokens.hash(token);
    owner = new Caller(Tokens.OWNER, engine, new ScriptFinder(engine, null), true, true);
  }

  /**
   * Replaces the named tokens, given by hash. One whose grant has changed starts afresh, since its
   * connections and variables may hold what it can no longer reach.
   */
  synchronized void grant(Map<String, Grant> grants) {
    Set<Grant> current = new HashSet<>(grants.values());
    for (Grant old : List.copyOf(granted.keySet())) {
      if (!current.contains(old)) {
        Objects.requireNonNull(granted.remove(old)).revoke();
      }
    }
    namespaces.keySet().retainAll(granted.keySet().stream().map(Grant::namespace).toList());
    namespaces.put(Tokens.OWNER, engine);
    Map<String, Caller> callers = new HashMap<>();
    grants.forEach(
        (hash, grant) -> callers.put(hash, granted.computeIfAbsent(grant, this::callerFor)));
    byHash = callers;
  }

  private Caller callerFor(Grant grant) {
    return grant.callerOn(
        namespaces.computeIfAbsent(grant.namespace(), absent -> engine.withOwnNamespace()));
  }

  int namedTokens() {
    return byHash.size();
  }

  /** Only hashes are compared, so the time that this takes tells nothing of a token. */
  Caller admit(Exchange exchange) {
    String hash = Tokens.hash(presented(exchange.header("Authorization")));
    Caller caller = byHash.getOrDefault(hash, hash.equals(ownersHash) ? owner : null);
    if (caller == null) {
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
    return caller;
  }

  private static String presented(String authorization) {
    String[] parts = authorization.strip().split(" ", 2);
    String credentials = parts.length < 2 ? "" : parts[1].strip();
    if (!parts[0].equalsIgnoreCase("Basic")) {
      return parts[0].equalsIgnoreCase("Bearer") ? credentials : "";
    }
    try {
      String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
      return pair.substring(pair.indexOf(':') + 1);
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }
}
