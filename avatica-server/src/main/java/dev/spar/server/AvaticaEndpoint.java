package dev.spar.server;

import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;

/**
 * Avatica's own protocol, in JSON or protobuf. It does without Avatica's handlers, which send stack
 * traces, and whose replies for a lost statement or connection make the client run it again.
 */
final class AvaticaEndpoint implements Endpoint {
  private static final String PROTOBUF = "application/octet-stream";

  /** Loaded with the first request, since most servers never get one. */
  private static final class Protobuf {
    static final ProtobufTranslation TRANSLATION = new ProtobufTranslationImpl();
  }

  private final Clients clients;
  private final Resends resends = new Resends();

  AvaticaEndpoint(Clients clients) {
    this.clients = clients;
  }

  @Override
  public void serve(Exchange exchange, Caller caller) throws IOException {
    byte[] body = exchange.body();
    Service.Request request = parse(body);
    Service service = new LocalService(new ServerMeta(clients, caller, isJson(body)));
    send(
        exchange,
        200,
        resends.once(request, body, caller, exchange, () -> answer(request, service)));
  }

  /** Finds the service's method for a request, which Avatica does only inside its own package. */
  private static Service.Response answer(Service.Request request, Service service) {
    try {
      return (Service.Response)
          Service.class.getMethod("apply", request.getClass()).invoke(service, request);
    } catch (InvocationTargetException e) {
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new Failure("UNSUPPORTED", "the server does not take this request");
    }
  }

  private static boolean isJson(byte[] body) {
    return body.length > 0 && body[0] == '{';
  }

  private static Service.Request parse(byte[] body) {
    try {
      return isJson(body)
          ? JsonService.MAPPER.readValue(body, Service.Request.class)
          : Protobuf.TRANSLATION.parseRequest(body);
    } catch (IOException | RuntimeException e) {
      throw new Failure(
          "BAD_REQUEST", "this is not an Avatica request; to run a script, post it to /run");
    }
  }

  @Override
  public void refuse(Exchange exchange, Failure failure) throws IOException {
    if (failure.code().equals("TOO_LARGE") || failure.code().equals("BAD_REQUEST")) {
      exchange.send(
          failure.code().equals("TOO_LARGE") ? 413 : 400, Exchange.TEXT, failure.text() + "\n");
      return;
    }
    int code = Service.ErrorResponse.UNKNOWN_ERROR_CODE;
    send(
        exchange,
        500,
        new Service.ErrorResponse(
            List.of(), failure.text(), code, failure.sqlState(), AvaticaSeverity.ERROR, null));
  }

  private static void send(Exchange exchange, int status, Service.Response response)
      throws IOException {
    boolean inJson = isJson(exchange.body());
    byte[] bytes =
        inJson
            ? JsonService.MAPPER.writeValueAsBytes(response)
            : Protobuf.TRANSLATION.serializeResponse(response);
    Resends.stamp(exchange);
    exchange.reply(status, inJson ? Exchange.JSON : PROTOBUF, () -> {}).write(bytes);
  }
}
