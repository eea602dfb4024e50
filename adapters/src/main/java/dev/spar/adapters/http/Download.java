package dev.spar.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.hc.client5.http.RedirectException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.entity.DeflateInputStream;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.ProtocolException;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/**
 * The body of an answer in a temporary file, without its content encoding. The client is Apache's,
 * since Java's refuses a host with an underscore in its name.
 *
 * @param charset the one that the answer names, if it is known here
 */
record Download(Path body, @Nullable Charset charset) {
  private static final long DEFAULT_SECONDS = 60;
  private static final long DEFAULT_MOST_BYTES = 1L << 30;
  private static final long CANCEL_CHECK_MILLIS = 100;
  private static final int SHOWN_BYTES = 500;
  private static final int MOST_CONNECTIONS = 1000;
  private static final int PEEKED_BYTES = 8192;
  private static final int GZIP_MAGIC = 0x1F8B;

  private static final CloseableHttpClient CLIENT =
      HttpClients.custom()
          .useSystemProperties()
          .setConnectionManager(
              PoolingHttpClientConnectionManagerBuilder.create()
                  .useSystemProperties()
                  .setMaxConnTotal(MOST_CONNECTIONS)
                  .setMaxConnPerRoute(MOST_CONNECTIONS)
                  .build())
          .setRedirectStrategy(new SecureRedirects())
          .setRetryStrategy(new StaleConnectionRetries())
          .disableContentCompression()
          .disableCookieManagement()
          .build();

  /**
   * @param staysCompressed whether the file's name says that its reader will expand it
   */
  static Download of(
      Job job, HttpUriRequestBase request, boolean followsRedirects, boolean staysCompressed)
      throws IOException {
    request.setConfig(
        RequestConfig.custom()
            .setRedirectsEnabled(followsRedirects)
            .setAuthenticationEnabled(false)
            .setProtocolUpgradeEnabled(false)
            .build());
    Path copy = job.temporaryFile();
    long mostBytes = job.settings().size("spl.httpMaxBytes", DEFAULT_MOST_BYTES);
    try (OutputStream out = Files.newOutputStream(copy)) {
      FutureTask<@Nullable Charset> transfer =
          new FutureTask<>(
              () ->
                  CLIENT.execute(
                      request,
                      answer -> {
                        try {
                          return store(answer, out, mostBytes, staysCompressed);
                        } catch (IOException | RuntimeException e) {
                          request.cancel(); // Closing the answer would read all the rest.
                          throw e;
                        }
                      }));
      Thread receiver = new Thread(transfer, "spar-http");
      receiver.setDaemon(true);
      receiver.start();
      try {
        return new Download(copy, await(job, transfer));
      } finally {
        if (!transfer.isDone()) {
          request.cancel();
        }
      }
    }
  }

  private static @Nullable Charset store(
      ClassicHttpResponse answer, OutputStream out, long mostBytes, boolean staysCompressed)
      throws IOException {
    HttpEntity entity = answer.getEntity();
    ContentType type = entity == null ? null : ContentType.parseLenient(entity.getContentType());
    Charset charset = type == null ? null : type.getCharset();
    InputStream body =
        entity == null || entity.getContentLength() == 0
            ? InputStream.nullInputStream()
            : decoded(entity.getContent(), answer, staysCompressed);
    int status = answer.getCode();
    if (status / 100 == 3) {
      throw refusal(
          "the server answered with status "
              + status
              + ", a redirect that is not followed; use the final URL");
    } else if (status / 100 != 2) {
      String text = new String(body.readNBytes(SHOWN_BYTES), charset == null ? UTF_8 : charset);
      String shown = text.replaceAll("[\\s\\p{Cc}]+", " ").strip();
      throw refusal(
          "the server answered with status " + status + (shown.isEmpty() ? "" : ": " + shown));
    }
    byte[] block = new byte[1 << 16];
    long received = 0;
    for (int count = body.read(block); count >= 0; count = body.read(block)) {
      received += count;
      if (received > mostBytes) {
        throw refusal("the answer is larger than " + mostBytes + " bytes (spl.httpMaxBytes)");
      }
      try {
        out.write(block, 0, count);
      } catch (IOException e) {
        throw new SplException(ErrorCode.IO, "the answer could not be stored", e);
      }
    }
    return charset;
  }

  private static InputStream decoded(InputStream sent, HttpResponse answer, boolean staysCompressed)
      throws IOException {
    List<String> codings = new ArrayList<>();
    for (Header header : answer.getHeaders("Content-Encoding")) {
      codings.addAll(List.of(header.getValue().toLowerCase(Locale.ROOT).split(",", -1)));
    }
    InputStream body = sent;
    for (int i = codings.size() - 1; i >= 0; i--) {
      body =
          switch (codings.get(i).strip()) {
            case "", "identity" -> body;
            case "gzip", "x-gzip" -> expanded(new BufferedInputStream(body), staysCompressed);
            case "deflate" -> new DeflateInputStream(body);
            default ->
                throw refusal("the answer has the unknown encoding " + codings.get(i).strip());
          };
    }
    return body;
  }

  /** Servers often call a {@code .gz} file's own compression an encoding, and send it only once. */
  private static InputStream expanded(InputStream gzip, boolean staysCompressed)
      throws IOException {
    if (staysCompressed) {
      gzip.mark(PEEKED_BYTES);
      byte[] head = gzip.readNBytes(PEEKED_BYTES);
      gzip.reset();
      try (InputStream inner = gunzip(new ByteArrayInputStream(head))) {
        if ((inner.read() << 8 | inner.read()) != GZIP_MAGIC) {
          return gzip;
        }
      }
    }

    return gunzip(gzip);
  }

  private static InputStream gunzip(InputStream gzip) throws IOException {
    return GzipCompressorInputStream.builder()
        .setInputStream(gzip)
        .setDecompressConcatenated(true)
        .get();
  }

  private static SplException refusal(String reason) {
    return new SplException(ErrorCode.IO, reason);
  }

  private static @Nullable Charset await(Job job, FutureTask<@Nullable Charset> transfer)
      throws IOException {
    long seconds = job.settings().size("spl.httpTimeout", DEFAULT_SECONDS);
    long start = System.nanoTime();
    try {
      while (true) {
        try {
          return transfer.get(CANCEL_CHECK_MILLIS, TimeUnit.MILLISECONDS);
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
    }
  }

  private static String explain(Throwable failure) {
    String reason = "the connection broke before the whole answer had come, or that is damaged";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SplException known) {
        return known.reason();
      } else if (cause instanceof UnknownHostException) {
        return "the host's name is not known";
      } else if (cause instanceof SSLException) {
        return "no secure connection could be made; check the server's certificate";
      } else if (cause instanceof RedirectException) {
        return "the server's redirects do not end";
      } else if (cause instanceof ConnectException) {
        reason = "no connection could be made";
      }
    }
    return reason;
  }

  /** Follows no redirect from HTTPS to HTTP. */
  private static final class SecureRedirects extends DefaultRedirectStrategy {
    @Override
    public boolean isRedirected(HttpRequest request, HttpResponse answer, HttpContext context)
        throws ProtocolException {
      return super.isRedirected(request, answer, context)
          && !("https".equalsIgnoreCase(request.getScheme())
              && answer
                  .getFirstHeader("Location")
                  .getValue()
                  .regionMatches(true, 0, "http:", 0, 5));
    }
  }

  /** Sends a GET again if a kept connection has closed, but never because of a status. */
  private static final class StaleConnectionRetries extends DefaultHttpRequestRetryStrategy {
    @Override
    public boolean retryRequest(HttpResponse answer, int sent, HttpContext context) {
      return false;
    }
  }
}
