package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.server.session.Failure;
import java.security.MessageDigest;
import java.util.Base64;

/** Refuses a request that lacks the token, or that another site's page had a browser send. */
final class Gate {
  private final byte[] token;

  Gate(String token) {
    this.token = token.getBytes(UTF_8);
  }

  void admit(Exchange exchange) {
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
}
