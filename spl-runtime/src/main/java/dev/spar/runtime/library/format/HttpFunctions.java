package dev.spar.runtime.library.format;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.http.HttpFile;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Requests to web servers. */
public final class HttpFunctions {
  private HttpFunctions() {}

  /** A request header; one whose value is null is left out. */
  public record Header(String name, @Nullable Object value) {}

  @SplFunction(
      form = "httpfile(url:charset, body:bodyCharset:contentType; name:value, ...)",
      doc =
          "A file that can only be read, whose content is the answer to a GET or, with a body, a"
              + " POST. The names and values are request headers.",
      pure = false)
  @Example(
      spl = "httpfile(\"https://example.com/a.csv?key=1\").name()",
      gives = "\"https://example.com/a.csv\"")
  public static DataFile httpfile(
      String url,
      @Nullable String charset,
      @Nullable Object body,
      @Nullable String bodyCharset,
      @Nullable String contentType,
      List<Header> headers,
      Context context) {
    List<Map.Entry<String, String>> given = new ArrayList<>();
    for (Header header : headers) {
      if (header.value() != null) {
        given.add(Map.entry(header.name(), Texts.of(header.value())));
      }
    }
    return HttpFile.of(
        context.job(),
        url,
        charset,
        body == null ? null : HttpFile.Body.of(body, bodyCharset, contentType),
        given);
  }
}
