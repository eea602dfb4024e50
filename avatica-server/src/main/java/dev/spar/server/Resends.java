package dev.spar.server;

import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Recent;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.remote.Service;

/**
 * Keeps a stock Avatica client, which sends a request again when no reply comes, from running it
 * twice. A second execution has the same bytes as a resend, so each reply sets a new cookie: a
 * request that comes again with the old one is from a client that never saw the reply.
 */
final class Resends {
  private static final String COOKIE = "spar-reply";
  private static final Pattern STAMP = Pattern.compile("\\b" + COOKIE + "=(\\w{1,16})");
  private static final int REMEMBERED = 10_000;

  private record Asked(Caller caller, String stamp, UUID digest) {}

  private record Sent(Caller caller, ByteBuffer body) {}

  private record Pending(Exchange exchange, CompletableFuture<Service.Response> reply) {}

  /** A request names its statement, so the same one twice at a time can only be a resend. */
  private final Map<Sent, Pending> underWay = new ConcurrentHashMap<>();

  private final Recent<Asked> executions = new Recent<>(REMEMBERED);

  static Failure refusal() {
    return new Failure(
        "REPEATED",
        "the reply to this request was lost on its way, and the server will not run it again");
  }

  static void stamp(Exchange reply) {
    String stamp = Long.toHexString(ThreadLocalRandom.current().nextLong());
    reply.setHeader("Set-Cookie", COOKIE + "=" + stamp + "; HttpOnly");
  }

  /** Does the work; or waits for it, if it is under way; or refuses, if it has been done. */
  Service.Response once(
      Service.Request request,
      byte[] body,
      Caller caller,
      Exchange exchange,
      Supplier<Service.Response> work) {
    CompletableFuture<Service.Response> own = new CompletableFuture<>();
    Sent sent = new Sent(caller, ByteBuffer.wrap(body));
    Pending earlier = underWay.putIfAbsent(sent, new Pending(exchange, own));
    if (earlier != null) {
      earlier.exchange.awaitedBy(exchange);
    } else {
      try {
        Matcher stamp = STAMP.matcher(exchange.header("Cookie"));
        if (executes(request)
            && stamp.find()
            && !executions.add(new Asked(caller, stamp.group(1), UUID.nameUUIDFromBytes(body)))) {
          throw refusal();
        }
        own.complete(work.get());
      } catch (RuntimeException | Error e) {
        own.completeExceptionally(Failure.of(e));
      } finally {
        underWay.remove(sent);
      }
    }
    try {
      return (earlier == null ? own : earlier.reply).join();
    } catch (CompletionException e) {
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    }
  }

  private static boolean executes(Service.Request request) {
    return request instanceof Service.ExecuteRequest
        || request instanceof Service.PrepareAndExecuteRequest
        || request instanceof Service.ExecuteBatchRequest
        || request instanceof Service.PrepareAndExecuteBatchRequest;
  }
}
