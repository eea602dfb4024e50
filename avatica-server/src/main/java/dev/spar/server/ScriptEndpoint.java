package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.Call;
import dev.spar.api.DataFormat;
import dev.spar.api.Result;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Job;
import dev.spar.server.session.Jobs;
import dev.spar.server.session.ScriptFinder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code /run} and {@code /scripts/PATH}. They keep nothing between requests. */
final class ScriptEndpoint implements Endpoint {
  private static final String SCRIPTS = "/scripts/";
  private static final Map<String, DataFormat> FORMATS =
      Map.of(
          Exchange.JSON,
          DataFormat.JSON,
          "text/csv",
          DataFormat.CSV,
          "text/tab-separated-values",
          DataFormat.TSV,
          "application/jsonl",
          DataFormat.JSONL,
          "application/x-ndjson",
          DataFormat.JSONL);

  private final Spar engine;
  private final ScriptFinder scripts;
  private final Jobs jobs;

  ScriptEndpoint(Spar engine, Jobs jobs) {
    this.engine = engine;
    this.jobs = jobs;
    scripts = new ScriptFinder(engine, null);
  }

  @Override
  public void serve(Exchange exchange) throws IOException {
    boolean isFile = exchange.path().startsWith(SCRIPTS);
    if (!exchange.isPost() && !(isFile && exchange.method().equals("GET"))) {
      throw new Failure(
          "BAD_METHOD", isFile ? "use GET or POST" : "use POST, with the script as the body");
    }
    String type = mediaType(exchange.header("Accept"));
    String body = exchange.text();
    Map<String, @Nullable Object> parameters = new LinkedHashMap<>();
    Map<String, String> query = exchange.query();
    try (Job job = new Job(jobs)) {
      job.perform(
          0,
          () -> {
            Script script =
                isFile
                    ? file(exchange.path().substring(SCRIPTS.length()), body, query, parameters)
                    : posted(body, parameters);
            Call call = script.call();
            query.forEach((name, text) -> UrlArguments.set(call, name, text));
            parameters.forEach(call::setLoosely);
            Result result = job.run(call);
            write(
                result,
                type,
                exchange.reply(
                    200, type.startsWith("text/") ? type + ";charset=UTF-8" : type, job::check));
            return result;
          });
    }
  }

  private Script file(
      String name,
      String body,
      Map<String, String> query,
      Map<String, @Nullable Object> parameters) {
    Script script = scripts.require(name);
    if (!body.isBlank()) {
      parameters.putAll(Json.object(body));
    }
    List<String> declared = script.parameters();
    List<String> names = new ArrayList<>(query.keySet());
    names.addAll(parameters.keySet());
    for (String given : names) {
      if (!declared.contains(given)) {
        throw new Failure(
            "BAD_REQUEST", name + " has no parameter " + given + "; it has " + declared);
      }
    }
    return script;
  }

  private Script posted(String body, Map<String, @Nullable Object> parameters) {
    if (body.isBlank()) {
      throw new Failure("BAD_REQUEST", "the body must be a script");
    } else if (!body.stripLeading().startsWith("{")) {
      return engine.compile(body);
    }
    Map<String, @Nullable Object> request = Json.object(body);
    Object given = Objects.requireNonNullElse(request.remove("params"), Map.of());
    if (request.size() == 1
        && request.get("script") instanceof String text
        && given instanceof Map<?, ?> values) {
      values.forEach((name, value) -> parameters.put(name.toString(), value));
      return engine.compile(text);
    }
    throw new Failure(
        "BAD_REQUEST", "a JSON body must be {\"script\": \"...\", \"params\": {...}}");
  }

  /** The known type that the client likes best. */
  private static String mediaType(String accept) {
    String best = Exchange.JSON;
    double bestWeight = 0;
    for (String offer : accept.toLowerCase(Locale.ROOT).replace(" ", "").split(",")) {
      String type = offer.split(";", 2)[0];
      int weighted = offer.indexOf(";q=");
      String written = weighted < 0 ? "1" : offer.substring(weighted + ";q=".length());
      double weight =
          written.equals("1") || !written.matches("[01](\\.\\d{0,3})?")
              ? 1
              : Double.parseDouble(written);
      if (FORMATS.containsKey(type) && weight > bestWeight) {
        best = type;
        bestWeight = weight;
      }
    }
    return best;
  }

  /** Several returned values are an array in JSON, and have no form in the other formats. */
  private static void write(Result result, String type, OutputStream out) throws IOException {
    DataFormat format = FORMATS.getOrDefault(type, DataFormat.JSON);
    List<@Nullable Object> values = result.values();
    if (values.size() <= 1) {
      format.write(result.value(), out);
      return;
    } else if (format != DataFormat.JSON) {
      throw new Failure(
          "NOT_ACCEPTABLE",
          "the script returned " + values.size() + " values, which only JSON can hold");
    }
    for (int i = 0; i < values.size(); i++) {
      out.write(i == 0 ? '[' : ',');
      format.write(values.get(i), out);
    }
    out.write("]\n".getBytes(UTF_8));
  }

  @Override
  public void refuse(Exchange exchange, Failure failure) throws IOException {
    if (failure.code().equals("BAD_METHOD")) {
      exchange.setHeader("Allow", exchange.path().startsWith(SCRIPTS) ? "GET, POST" : "POST");
    }
    exchange.send(status(failure), Exchange.JSON, Json.error(failure));
  }

  /** Never 408, 502, 503 or 504, after which clients and proxies send a request again. */
  private static int status(Failure failure) {
    return switch (failure.code()) {
      case "UNAUTHORIZED" -> 401;
      case "ACCESS_DENIED" -> 403;
      case "NOT_FOUND" -> 404;
      case "BAD_METHOD" -> 405;
      case "NOT_ACCEPTABLE" -> 406;
      case "TOO_LARGE" -> 413;
      case "TIMEOUT", "LIMIT", "MEMORY_LIMIT", "TOO_DEEP" -> 422;
      case "BUSY" -> 429;
      case "INTERNAL", "DATABASE", "SHUTTING_DOWN" -> 500;
      default -> 400;
    };
  }
}
