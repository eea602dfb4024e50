package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.DataFormat;
import dev.spar.api.Fields;
import dev.spar.api.JavaValues;
import dev.spar.api.Members;
import dev.spar.api.Result;
import dev.spar.api.Rows;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.server.session.Failure;
import dev.spar.server.session.ServerJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Sends a script's values as esProc's server does: the first as the body, the second as headers.
 */
final class EsprocReplies {
  private static final String HTML = "text/html;charset=UTF-8";
  private static final Set<String> FRAMING =
      Set.of("content-length", "transfer-encoding", "connection");
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([\\w.:-]+)");

  private final Spar engine;

  EsprocReplies(Spar engine) {
    this.engine = engine;
  }

  Result send(Result result, Exchange exchange, ServerJob job) throws IOException {
    List<@Nullable Object> values = result.values();
    // A value may hold a user's text, which must not run as part of the page unless the script says
    // so.
    exchange.setHeader("Content-Security-Policy", "sandbox");
    int status = 200;
    String type = HTML;
    Map<String, @Nullable Object> headers =
        values.size() > 1 && values.get(1) instanceof String json ? Json.object(json) : Map.of();
    for (Map.Entry<String, @Nullable Object> header : headers.entrySet()) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      String value = String.valueOf(header.getValue());
      if (!name.matches("[\\w-]+")
          || !value.matches(name.equals("status") ? "[2-5]\\d\\d" : "[ -~]*")
          || FRAMING.contains(name)) {
        throw new Failure(
            "BAD_DATA", "the script returned a header that cannot be sent: " + header.getKey());
      }
      switch (name) {
        case "status" -> status = Integer.parseInt(value);
        case "content-type" -> type = value;
        default -> exchange.setHeader(name, value);
      }
    }
    Charset charset = charsetOf(type);
    write(
        values.isEmpty() ? null : values.get(0), charset, exchange.reply(status, type, job::check));
    return result;
  }

  private static Charset charsetOf(String type) {
    Matcher named = CHARSET.matcher(type);
    try {
      return named.find() ? Charset.forName(named.group(1)) : UTF_8;
    } catch (IllegalArgumentException e) {
      throw new Failure("BAD_DATA", "the script returned an unknown charset: " + type);
    }
  }

  private void write(@Nullable Object value, Charset charset, OutputStream out) throws IOException {
    if (value instanceof byte[] bytes) {
      out.write(bytes);
    } else if (value instanceof Rows rows) {
      Writer text = new OutputStreamWriter(out, charset);
      boolean first = true;
      for (Members batch = rows.nextBatch(); batch != null; batch = rows.nextBatch()) {
        text.write(exported(batch, first));
        first = false;
      }
      text.flush();
    } else if (value != null) {
      out.write(text(value).getBytes(charset));
    }
  }

  private String text(Object value) throws IOException {
    if (value instanceof Members table && table.isTable()) {
      return exported(table, true);
    } else if (value instanceof Members members) {
      StringJoiner all = new StringJoiner(",", "[", "]");
      for (Object member : members) {
        boolean plain = member != null && !(member instanceof Members || member instanceof Fields);
        all.add(plain ? JavaValues.exactText(member) : json(member));
      }
      return all.toString();
    } else if (value instanceof Fields record) {
      StringJoiner all = new StringJoiner("\t");
      for (Object field : record.values()) {
        all.add(
            field == null
                ? ""
                : field instanceof String ? json(field) : JavaValues.exactText(field));
      }
      return all.toString();
    }
    return JavaValues.exactText(value);
  }

  private String exported(Members rows, boolean withTitles) {
    Script export = engine.compile(withTitles ? "=rows.export@t()" : "=rows.export()");
    return Objects.toString(export.call().set("rows", rows).value(), "");
  }

  private static String json(@Nullable Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataFormat.JSON.write(value, bytes);
    return bytes.toString(UTF_8).strip();
  }
}
