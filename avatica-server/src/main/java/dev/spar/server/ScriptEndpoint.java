package dev.spar.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.Call;
import dev.spar.api.DataFormat;
import dev.spar.api.Result;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Jobs;
import dev.spar.server.session.ScriptFinder;
import dev.spar.server.session.ServerJob;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code /run} and {@code /scripts/PATH}. They keep nothing between requests. */
final class ScriptEndpoint implements Endpoint {
  private static final String SCRIPTS = "/scripts/";
  private static final Map<String, DataFormat> FORMATS = new LinkedHashMap<>();

  static {
    FORMATS.put(Exchange.JSON, DataFormat.JSON);
    FORMATS.put("text/csv", DataFormat.CSV);
    FORMATS.put("text/tab-separated-values", DataFormat.TSV);
    FORMATS.put("application/jsonl", DataFormat.JSONL);
    FORMATS.put("application/x-ndjson", DataFormat.JSONL);
  }

  /** Those that a client gets for a wildcard come first. */
  static final List<String> MEDIA_TYPES = List.copyOf(FORMATS.keySet());

  private final Jobs jobs;

  ScriptEndpoint(Jobs jobs) {
    this.jobs = jobs;
  }

  @Override
  public void serve(Exchange exchange, Caller caller) throws IOException {
    boolean isFile = exchange.path().startsWith(SCRIPTS);
    if (!exchange.isPost() && !(isFile && exchange.method().equals("GET"))) {
      exchange.setHeader("Allow", isFile ? "GET, POST" : "POST");
      throw new Failure(
          "BAD_METHOD", isFile ? "use GET or POST" : "use POST, with the script as the body");
    }
    if (!isFile) {
      caller.requireSendsCode();
    }
    String name = isFile ? exchange.path().substring(SCRIPTS.length()) : "";
    String type = mediaType(exchange.header("Accept"));
    String body = exchange.text();
    Map<String, @Nullable Object> parameters = new LinkedHashMap<>();
    Map<String, String> query = exchange.query();
    try (ServerJob job = new ServerJob(jobs)) {
      job.perform(
          0,
          () -> {
            job.named(name);
            Script script =
                isFile
                    ? file(caller.scripts(), name, body, query, parameters)
                    : posted(caller.engine(), body, parameters);
            Call call = script.call();
            query.forEach((parameter, text) -> UrlArguments.set(call, parameter, text));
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

  private static Script file(
      ScriptFinder scripts,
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

  private static Script posted(Spar engine, String body, Map<String, @Nullable Object> parameters) {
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
    String best = accept.isBlank() ? Exchange.JSON : Negotiation.best(accept, MEDIA_TYPES);
    if (best == null) {
      throw new Failure(
          "NOT_ACCEPTABLE", "Accept must allow one of " + String.join(", ", MEDIA_TYPES));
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
}
