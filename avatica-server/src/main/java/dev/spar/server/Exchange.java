package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.spar.server.session.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request and its reply. The start of a reply is held back, so that an early failure can still
 * have its own status; a later one breaks the connection, so that half a reply never looks whole.
 */
final class Exchange {
  static final String JSON = "application/json";
  static final String TEXT = "text/plain;charset=UTF-8";

  private static final int HELD_BYTES = 256 << 10;
  private static final int PIECE_BYTES = 64 << 10;

  private final HttpExchange http;
  private final int largestRequest;
  private final long largestReply;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private byte @Nullable [] body;
  private int status = 200;
  private boolean bodyRead;
  private boolean begun;
  private boolean whole;
  private long sent;
  private @Nullable Thread writer;
  private long writingSince;

  Exchange(HttpExchange http, int largestRequest, long largestReply) {
    this.http = http;
    this.largestRequest = largestRequest;
    this.largestReply = largestReply;
  }

  String method() {
    return http.getRequestMethod();
  }

  boolean isPost() {
    return method().equals("POST");
  }

  boolean onlyAsks() {
    return method().equals("GET") || method().equals("HEAD");
  }

  String path() {
    return http.getRequestURI().getPath();
  }

  /** The parts of the path, of which there is at least one. An encoded slash does not separate. */
  List<String> segments() {
    String[] raw = http.getRequestURI().getRawPath().substring(1).split("/");
    return raw.length == 0
        ? List.of("")
        : Arrays.stream(raw)
            .map(part -> URLDecoder.decode(part.replace("+", "%2B"), UTF_8))
            .toList();
  }

  /** Empty if it is absent. */
  String header(String name) {
    return Objects.requireNonNullElse(http.getRequestHeaders().getFirst(name), "");
  }

  Map<String, String> query() {
    Map<String, String> values = new LinkedHashMap<>();
    String query = http.getRequestURI().getRawQuery();
    for (String pair : query == null ? new String[0] : query.split("&")) {
      String[] parts = pair.split("=", 2);
      if (!pair.isEmpty()) {
        values.put(
            URLDecoder.decode(parts[0], UTF_8),
            parts.length < 2 ? "" : URLDecoder.decode(parts[1], UTF_8));
      }
    }
    return values;
  }

  byte[] body() throws IOException {
    if (body == null) {
      String length = header("Content-Length");
      boolean tooLong = !length.isEmpty() && Long.parseLong(length) > largestRequest;
      body = tooLong ? new byte[0] : http.getRequestBody().readNBytes(largestRequest);
      if (tooLong || http.getRequestBody().read() >= 0) {
        throw new Failure(
            "TOO_LARGE",
            "the request is larger than " + largestRequest + " bytes, which is the server's limit");
      }
      bodyRead = true;
    }
    return body;
  }

  String text() throws IOException {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(body())).toString();
    } catch (CharacterCodingException e) {
      throw new Failure("BAD_REQUEST", "the request's body is not UTF-8");
    }
  }

  void setHeader(String name, String value) {
    http.getResponseHeaders().set(name, value);
  }

  void send(int code, String type, String text) throws IOException {
    reply(code, type, () -> {}).write(text.getBytes(UTF_8));
  }

  /** Where to write the reply. The check runs before each write, and may fail to stop it. */
  OutputStream reply(int code, String type, Runnable check) {
    status = code;
    setHeader("Content-Type", type);
    return new OutputStream() {
      @Override
      public void write(int next) throws IOException {
        write(new byte[] {(byte) next}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        check.run();
        add(bytes, from, length);
      }
    };
  }

  private void add(byte[] bytes, int from, int length) throws IOException {
    if (begun) {
      transmit(bytes, from, length);
    } else if (held.size() + length <= HELD_BYTES) {
      held.write(bytes, from, length);
    } else if (!http.getProtocol().equalsIgnoreCase("HTTP/1.0")) {
      begin(0);
      transmit(bytes, from, length);
    } else if (held.size() + length <= largestReply) {
      held.write(bytes, from, length); // Without chunks, only a length shows that a reply is whole.
    } else {
      throw new Failure("LIMIT", "a reply of this size needs HTTP/1.1");
    }
  }

  private void begin(long length) throws IOException {
    begun = true;
    http.getResponseHeaders().putIfAbsent("Cache-Control", List.of("no-store"));
    setHeader("X-Content-Type-Options", "nosniff");
    watched(() -> http.sendResponseHeaders(status, length));
    if (length >= 0) {
      transmit(held.toByteArray(), 0, held.size());
    }
  }

  private void transmit(byte[] bytes, int from, int length) throws IOException {
    for (int done = 0; done < length; done += PIECE_BYTES) {
      int start = done;
      watched(
          () ->
              http.getResponseBody()
                  .write(bytes, from + start, Math.min(PIECE_BYTES, length - start)));
    }
    sent += length;
  }

  /** Calls back first, if ending the exchange is sure not to wait for the client. */
  void finish(Runnable nearlyDone) throws IOException {
    if (!begun) {
      boolean bodiless =
          held.size() == 0 || method().equals("HEAD") || status == 204 || status == 304;
      begin(bodiless ? -1 : held.size());
      if (!bodiless && bodyRead) {
        watched(http.getResponseBody()::flush);
        nearlyDone.run();
      }
    }
    watched(http::close);
    whole = true;
  }

  /**
   * Takes the reply back. If part has gone, this fails, and the JDK's server drops the connection.
   */
  void retract(Failure reason) throws IOException {
    if (begun) {
      byte[] note = ("\nerror: " + reason.text() + "\n").getBytes(UTF_8);
      transmit(note, 0, note.length);
      watched(http.getResponseBody()::flush);
      throw new IOException("the reply failed half-way", reason);
    }
    held.reset();
    http.getResponseHeaders().keySet().removeIf(name -> !name.equalsIgnoreCase("WWW-Authenticate"));
  }

  private interface Writing {
    void run() throws IOException;
  }

  private void watched(Writing writing) throws IOException {
    setWriter(Thread.currentThread());
    try {
      writing.run();
    } finally {
      setWriter(null);
    }
  }

  private synchronized void setWriter(@Nullable Thread thread) {
    writer = thread;
    writingSince = System.nanoTime();
  }

  /** An interrupt closes the channel on which a thread is blocked. */
  synchronized void abortIfStalledFor(Duration time) {
    if (writer != null && System.nanoTime() - writingSince > time.toNanos()) {
      writer.interrupt();
    }
  }

  /** Arguments, in the query or in brackets, may be private and are left out. */
  String logLine(long nanos) {
    String path = http.getRequestURI().getRawPath();
    int bracket = path.indexOf('(');
    return Instant.ofEpochMilli(System.currentTimeMillis())
        + " "
        + http.getRemoteAddress().getAddress().getHostAddress()
        + " "
        + (method().chars().allMatch(Character::isLetter) ? method() : "?")
        + " "
        + (bracket < 0 ? path : path.substring(0, bracket))
        + " "
        + (whole ? String.valueOf(status) : "broken")
        + " "
        + sent
        + " "
        + nanos / 1_000_000
        + "ms";
  }
}
