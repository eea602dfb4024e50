package dev.spar.adapters.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.SplException;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.InputLog;
import dev.spar.core.job.Job;
import dev.spar.core.value.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.io.entity.ByteBufferEntity;
import org.jspecify.annotations.Nullable;

/**
 * The body of the answer to a request, downloaded whole before any of it is read. A GET is sent for
 * each reading; a POST only once.
 */
public final class HttpFile implements DataFile.Content {

  private static final Pattern NEEDS_ESCAPE = Pattern.compile("[ \"<>\\\\^`{|}]");

  private static final Pattern AUTHORITY =
      Pattern.compile("(?:(.*)@)?((?:\\[[^]]+]|[^:@]+)(?::(\\d{0,5}))?)");
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7E\\x80-\\xFF]*");
  private static final List<String> SET_BY_CLIENT =
      List.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");

  private final Job job;
  private final URI uri;
  private final @Nullable Body body;
  private final List<Map.Entry<String, String>> headers;
  private @Nullable Download latest;

  /** What a POST sends. */
  public record Body(ByteBuffer content, String type) {
    /** Text in a charset, UTF-8 if null; or a blob. The type is that of a form if it is null. */
    public static Body of(Object value, @Nullable String charset, @Nullable String type) {
      byte[] bytes = value instanceof byte[] blob ? blob : encode(Texts.exact(value), charset);
      return new Body(
          ByteBuffer.wrap(bytes), type == null ? "application/x-www-form-urlencoded" : type);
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

  private HttpFile(Job job, URI uri, @Nullable Body body, List<Map.Entry<String, String>> headers) {
    this.job = job;
    this.uri = uri;
    this.body = body;
    this.headers = headers;
  }

  /** A file for a GET, or for a POST if there is a body. Nothing is sent until it is read. */
  public static DataFile of(
      Job job,
      String url,
      @Nullable String charset,
      @Nullable Body body,
      List<Map.Entry<String, String>> headers) {
    job.access().require(AccessPolicy.Permission.NETWORK);
    InputLog.addRemote(job);
    URI given = parse(url);
    // URI itself finds no host in a name with an underscore.
    Matcher authority = AUTHORITY.matcher(Objects.requireNonNullElse(given.getRawAuthority(), ""));
    String scheme = String.valueOf(given.getScheme());
    if (!scheme.matches("(?i)https?")
        || !authority.matches()
        || Integer.parseInt("0" + Objects.requireNonNullElse(authority.group(3), "")) > 0xFFFF) {
      throw SplException.badArgument("the URL must start with http:// or https:// and a host");
    }
    headers.forEach(header -> requireSendable(header.getKey(), header.getValue()));
    List<Map.Entry<String, String>> all = new ArrayList<>(headers);
    if (body != null) {
      addUnlessGiven(all, "Content-Type", body.type().replaceAll("[\r\n]", " "));
    }
    if (authority.group(1) != null) {
      String login = URLDecoder.decode(authority.group(1).replace("+", "%2B"), UTF_8);
      addUnlessGiven(
          all,
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    String name = scheme + "://" + authority.group(2) + given.getRawPath();
    String query = given.getRawQuery() == null ? "" : "?" + given.getRawQuery();
    URI sent = URI.create(URI.create(name + query).toASCIIString());
    return DataFile.readOnly(job, name, charset, new HttpFile(job, sent, body, all));
  }

  private static URI parse(String url) {
    try {
      return new URI(
          NEEDS_ESCAPE
              .matcher(url.strip())
              .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0))));
    } catch (URISyntaxException e) {
      throw SplException.badArgument("the URL is malformed at position " + (e.getIndex() + 1));
    }
  }

  private static void requireSendable(String name, String value) {
    if (!HEADER_NAME.matcher(name).matches()
        || !HEADER_VALUE.matcher(value).matches()
        || SET_BY_CLIENT.contains(name.toLowerCase(Locale.ROOT))) {
      throw SplException.badArgument(
              "the header " + name.replaceFirst("(?s)[:\\s].*", "") + " cannot be sent")
          .hint("A value may not hold a line end, and Host and Content-Length are set for you.");
    }
  }

  private static void addUnlessGiven(
      List<Map.Entry<String, String>> headers, String name, String value) {
    if (headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase(name))) {
      headers.add(Map.entry(name, value));
    }
  }

  @Override
  public synchronized InputStream open() throws IOException {
    if (body == null || latest == null) {
      HttpUriRequestBase request = new HttpUriRequestBase(body == null ? "GET" : "POST", uri);
      headers.forEach(header -> request.addHeader(header.getKey(), header.getValue()));
      if (body != null) {
        request.setEntity(new ByteBufferEntity(body.content().duplicate(), null));
      }
      // A redirect may lead to another host, which must not be given what was meant for this one.
      boolean staysCompressed = uri.getRawPath().toLowerCase(Locale.ROOT).endsWith(".gz");
      latest = Download.of(job, request, headers.isEmpty(), staysCompressed);
    }
    return body == null
        ? Files.newInputStream(latest.body(), StandardOpenOption.DELETE_ON_CLOSE)
        : Files.newInputStream(latest.body());
  }

  @Override
  public synchronized @Nullable Charset charset() {
    return latest == null ? null : latest.charset();
  }
}
