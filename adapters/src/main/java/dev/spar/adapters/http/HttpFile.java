package dev.spar.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.value.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The body of the answer to a request, downloaded whole before any of it is read. A GET is sent for
 * each reading; a POST only once.
 */
public final class HttpFile implements DataFile.Content {
  private static final long DEFAULT_SECONDS = 60;
  private static final long DEFAULT_MOST_BYTES = 1L << 30;
  private static final long CANCEL_CHECK_MILLIS = 100;
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("[ \"<>\\\\^`{|}]");

  private final Job job;
  private final HttpRequest request;
  private final boolean followsRedirects;
  private @Nullable Path postAnswer;

  /** What a POST sends. */
  public record Body(HttpRequest.BodyPublisher content, String type) {
    /** Text in a charset, UTF-8 if null; or a blob. The type is that of a form if it is null. */
    public static Body of(Object value, @Nullable String charset, @Nullable String type) {
      byte[] bytes = value instanceof byte[] blob ? blob : encode(Texts.of(value), charset);
      return new Body(
          HttpRequest.BodyPublishers.ofByteArray(bytes),
          type == null ? "application/x-www-form-urlencoded" : type);
    }

    private static byte[] encode(String text, @Nullable String charset) {
      try {
        ByteBuffer bytes =
            (charset == null ? UTF_8 : Charset.forName(charset))
                .newEncoder()
                .encode(CharBuffer.wrap(text));
        byte[] encoded = new byte[bytes.remaining()];
        bytes.get(encoded);
        return encoded;
      } catch (CharacterCodingException | IllegalArgumentException e) {
        throw SplException.badArgument("the body cannot be encoded in charset " + charset);
      }
    }
  }

  private HttpFile(Job job, HttpRequest request, boolean followsRedirects) {
    this.job = job;
    this.request = request;
    this.followsRedirects = followsRedirects;
  }

  /** A file for a GET, or for a POST if there is a body. Nothing is sent until it is read. */
  public static DataFile of(
      Job job,
      String url,
      @Nullable String charset,
      @Nullable Body body,
      List<Map.Entry<String, String>> headers) {
    job.access().require(AccessPolicy.Permission.NETWORK);
    URI uri = parse(url);
    HttpRequest.Builder request = HttpRequest.newBuilder(uri).version(HttpClient.Version.HTTP_1_1);
    if (body != null) {
      request.POST(body.content()).header("Content-Type", body.type().replaceAll("[\r\n]", " "));
    }
    if (uri.getUserInfo() != null) {
      byte[] login = uri.getUserInfo().getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    headers.forEach(header -> set(request, header.getKey(), header.getValue()));
    // A redirect may lead to another host, which must not be given what was meant for this one.
    boolean plain = body == null && headers.isEmpty() && uri.getUserInfo() == null;
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    String name = uri.getScheme() + "://" + uri.getHost() + port + uri.getRawPath();
    return DataFile.readOnly(job, name, charset, new HttpFile(job, request.build(), plain));
  }

  private static URI parse(String url) {
    try {
      URI uri =
          new URI(
              NEEDS_ESCAPE
                  .matcher(url.strip())
                  .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0))));
      boolean web =
          "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
      if (web && uri.getHost() != null && uri.getPort() <= 0xFFFF) {
        return uri;
      }
      throw SplException.badArgument("the URL must start with http:// or https:// and a host");
    } catch (URISyntaxException e) {
      throw SplException.badArgument("the URL is malformed at position " + (e.getIndex() + 1));
    }
  }

  private static void set(HttpRequest.Builder request, String name, String value) {
    try {
      request.setHeader(name, value);
    } catch (IllegalArgumentException e) {
      throw SplException.badArgument(
              "the header " + name.replaceFirst("(?s)[:\\s].*", "") + " cannot be sent")
          .hint("A value may not hold a line end, and Host and Content-Length are set for you.");
    }
  }

  @Override
  public synchronized InputStream open() throws IOException {
    if (request.method().equals("GET")) {
      return Files.newInputStream(download(), StandardOpenOption.DELETE_ON_CLOSE);
    }
    if (postAnswer == null) {
      postAnswer = download();
    }
    return Files.newInputStream(postAnswer);
  }

  private Path download() throws IOException {
    Path copy = job.temporaryFile();
    long mostBytes = job.settings().size("spl.httpMaxBytes", DEFAULT_MOST_BYTES);
    try (OutputStream out = Files.newOutputStream(copy)) {
      Receiver receiver = new Receiver(out, mostBytes);
      HttpClient client = followsRedirects ? Clients.REDIRECTED : Clients.DIRECT;
      int status =
          await(client.sendAsync(request, head -> BodySubscribers.ofByteArrayConsumer(receiver)))
              .statusCode();
      if (status / 100 != 2) {
        throw new IOException(
            "the server answered with status "
                + status
                + (status / 100 == 3
                    ? ", a redirect that is not followed; use the final URL"
                    : ""));
      }
      return copy;
    }
  }

  private HttpResponse<Void> await(CompletableFuture<HttpResponse<Void>> answer)
      throws IOException {
    long seconds = job.settings().size("spl.httpTimeout", DEFAULT_SECONDS);
    long start = System.nanoTime();
    try {
      while (true) {
        try {
          return answer.get(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException pending) {
          job.checkCancelled();
          if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) >= seconds) {
            throw new IOException("timed out after " + seconds + " s (spl.httpTimeout)", pending);
          }
        }
      }
    } catch (ExecutionException e) {
      throw new IOException(explain(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SplException(ErrorCode.CANCELLED, "the request was interrupted", e);
    } finally {
      answer.cancel(true);
    }
  }

  private static String explain(Throwable failure) {
    String reason = "the connection broke before the whole answer had come";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SplException known) {
        return known.reason();
      } else if (cause instanceof UnresolvedAddressException) {
        return "the host's name is not known";
      } else if (cause instanceof SSLException) {
        return "no secure connection could be made; check the server's certificate";
      } else if (cause instanceof ConnectException) {
        reason = "no connection could be made";
      }
    }
    return reason;
  }

  /** Stores the body as it arrives, up to a limit. */
  private static final class Receiver implements Consumer<Optional<byte[]>> {
    private final OutputStream out;
    private final long mostBytes;
    private long received;

    Receiver(OutputStream out, long mostBytes) {
      this.out = out;
      this.mostBytes = mostBytes;
    }

    @Override
    public void accept(Optional<byte[]> part) {
      byte[] bytes = part.orElse(new byte[0]);
      received += bytes.length;
      if (received > mostBytes) {
        throw new SplException(
            ErrorCode.LIMIT,
            "the answer is larger than " + mostBytes + " bytes (spl.httpMaxBytes)");
      }
      try {
        out.write(bytes);
      } catch (IOException e) {
        throw new SplException(ErrorCode.IO, "the answer could not be stored", e);
      }
    }
  }

  /** Made when the first request is sent. */
  private static final class Clients {
    static final HttpClient DIRECT = HttpClient.newHttpClient();
    static final HttpClient REDIRECTED =
        HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
  }
}
