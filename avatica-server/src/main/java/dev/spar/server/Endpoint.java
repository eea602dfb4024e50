package dev.spar.server;

import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import java.io.IOException;

/** One of the protocols that the server speaks. */
interface Endpoint {
  void serve(Exchange exchange, Caller caller) throws IOException;

  /** Answers with a failure, in the form that the protocol's clients understand. */
  default void refuse(Exchange exchange, Failure failure) throws IOException {
    exchange.send(status(failure), Exchange.JSON, Json.error(failure));
  }

  /** Never 408, 502, 503 or 504, after which clients and proxies send a request again. */
  private static int status(Failure failure) {
    return switch (failure.code()) {
      case "UNAUTHORIZED" -> 401;
      case "ACCESS_DENIED" -> 403;
      case "NOT_FOUND" -> 404;
      case "BAD_METHOD" -> 405;
      case "NOT_ACCEPTABLE" -> 406;
      case "TOO_LARGE" -> 413;
      case "TIMEOUT", "LIMIT", "MEMORY_LIMIT", "TOO_DEEP" -> 422;
      case "BUSY" -> 429;
      case "HUNG_UP" -> 499;
      case "INTERNAL", "DATABASE", "SHUTTING_DOWN" -> 500;
      default -> 400;
    };
  }
}
