package dev.spar.server;

import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Placeholder;
import dev.spar.jdbc.Wire;
import dev.spar.jdbc.Wire.Verb;
import dev.spar.jdbc.WireReader;
import dev.spar.jdbc.WireWriter;
import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;

/** The server's end of the {@link Wire} that Spar's remote driver speaks. */
final class DriverEndpoint implements Endpoint {
  private final Clients clients;

  DriverEndpoint(Clients clients) {
    this.clients = clients;
  }

  @Override
  public void serve(Exchange exchange, Caller caller) throws IOException {
    WireReader in = new WireReader(exchange.body());
    WireWriter out = new WireWriter().flag(true);
    try {
      if (in.number() != Wire.VERSION) {
        throw new Failure("UNSUPPORTED", "the driver and the server are of different versions");
      }
      Verb verb = Verb.valueOf(in.text());
      String id = in.text();
      switch (verb) {
        case OPEN -> clients.open(caller, id);
        case CLOSE -> clients.close(caller, id);
        default -> clients.with(caller, id, client -> answer(verb, client, in, out));
      }
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | DateTimeException e) {
      throw new Failure("BAD_REQUEST", "the request is malformed");
    }
    send(exchange, out);
  }

  private static WireWriter answer(Verb verb, Clients.Client client, WireReader in, WireWriter out)
      throws SQLException {
    long serial = in.word();
    int statement = in.number();
    if (verb == Verb.EXECUTE || verb == Verb.FETCH) {
      client.expect(serial);
    }
    ConnectionTarget session = client.session;
    switch (verb) {
      case EXECUTE -> out.outcomes(session.execute(statement, in.request()));
      case FETCH -> out.block(session.fetch(statement, in.number(), in.number()));
      case CANCEL -> session.cancel(statement);
      case RELEASE -> session.release(statement);
      case PLACEHOLDERS -> {
        List<Placeholder> placeholders = session.placeholders(in.text());
        out.number(placeholders.size());
        placeholders.forEach(each -> out.text(each.kind().name()).flag(each.required()));
      }
      case LIST ->
          out.value(
              session.list(
                  ConnectionTarget.Listing.valueOf(in.text()),
                  in.value() instanceof String pattern ? pattern : null));
      case OPEN, CLOSE, PING -> {}
    }
    return out;
  }

  @Override
  public void refuse(Exchange exchange, Failure failure) throws IOException {
    send(exchange, new WireWriter().flag(false).text(failure.sqlState()).text(failure.text()));
  }

  private static void send(Exchange exchange, WireWriter message) throws IOException {
    message.writeTo(exchange.reply(200, Wire.MEDIA_TYPE, () -> {}));
  }
}
