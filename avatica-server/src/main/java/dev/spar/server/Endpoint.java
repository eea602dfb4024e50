package dev.spar.server;

import dev.spar.server.session.Failure;
import java.io.IOException;

/** One of the protocols that the server speaks. */
interface Endpoint {
  void serve(Exchange exchange) throws IOException;

  /** Answers with a failure, in the form that the protocol's clients understand. */
  void refuse(Exchange exchange, Failure failure) throws IOException;
}
