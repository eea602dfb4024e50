package dev.spar.server;

import dev.spar.api.Call;
import dev.spar.api.Result;
import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.server.session.Caller;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Jobs;
import dev.spar.server.session.Scanning;
import dev.spar.server.session.ScriptFinder;
import dev.spar.server.session.ServerJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The URL forms of esProc's HTTP server, such as {@code /dir/name.splx(1,abc)}. */
final class EsprocEndpoint implements Endpoint {

  private static final Map<String, String> IMAGES =
      Map.of("png", "image/png", "jpg", "image/jpeg", "jpeg", "image/jpeg", "gif", "image/gif");
  private static final int MOST_FOLDERS = 32;
  private static final String HELP =
      """
      This is a Spar server.

      POST /run                      runs the script in the body
      GET  /scripts/NAME?a=1&b=abc   runs a script file, and gives JSON, CSV or JSON Lines
      GET  /NAME.splx(1,abc)         runs a script file as esProc's server does
      GET  /openapi.json             describes the scripts
      GET  /jobs, DELETE /jobs/ID    lists the running jobs, cancels one
      GET  /metrics                  gives figures for Prometheus
      GET  /health                   says whether the server is up
      """;

  /** It knows the folders above those that a caller may use. */
  private final Spar engine;

  private final Jobs jobs;
  private final EsprocReplies replies;

  EsprocEndpoint(Spar engine, Jobs jobs) {
    this.engine = engine;
    this.jobs = jobs;
    replies = new EsprocReplies(engine);
  }

  @Override
  public void serve(Exchange exchange, Caller caller) throws IOException {
    String path = exchange.path().substring(1);
    String image = IMAGES.get(path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
    Path file =
        image == null || !path.contains(".") || path.contains("\0")
            ? null
            : engine.home().resolve(path).normalize();
    if (path.isEmpty()) {
      exchange.send(200, Exchange.TEXT, HELP);
    } else if (image != null
        && file != null
        && caller.sendsCode()
        && caller.engine().mayRead(file)
        && Files.isRegularFile(file)) {
      Files.copy(file, exchange.reply(200, image, () -> {}));
    } else {
      exchange.body();
      try (ServerJob job = new ServerJob(jobs)) {
        job.perform(
            0, () -> replies.send(run(path, exchange, caller.scripts(), job), exchange, job));
      }
    }
  }

  private Result run(String path, Exchange exchange, ScriptFinder scripts, ServerJob job)
      throws IOException {
    int open = path.indexOf('(');
    Script first = open < 0 ? null : scripts.find(path.substring(0, open));
    if (first == null) {
      return job.run(callBySegments(exchange, scripts, job));
    }
    job.named(path.substring(0, open));
    int close = Scanning.find(path, open + 1, ')');
    if (close == path.length()) {
      throw new Failure("BAD_REQUEST", "the arguments lack their closing bracket");
    }

    Script second = close + 1 == path.length() ? null : scripts.require(path.substring(close + 1));
    Result result =
        job.run(call(first, Scanning.arguments(path.substring(open + 1, close)), exchange));
    return second == null
        ? result
        : job.run(second.call().setInOrder(result.values().stream().limit(1).toList()));
  }

  /** The first segment that is no folder ends the script's name, and the rest are its arguments. */
  private Call callBySegments(Exchange exchange, ScriptFinder scripts, ServerJob job)
      throws IOException {
    List<String> segments = exchange.segments();
    int used = 1;
    while (used < Math.min(segments.size(), MOST_FOLDERS)
        && isFolder(String.join("/", segments.subList(0, used)))) {
      used++;
    }
    String name = String.join("/", segments.subList(0, used));
    job.named(name);
    Script script = scripts.require(name);
    return call(script, segments.subList(used, segments.size()), exchange);
  }

  private boolean isFolder(String name) {
    List<String> places =
        new ArrayList<>(List.of(engine.setting("spl.splPath").orElse("").split(";")));
    places.add("");
    return !name.contains("\0")
        && places.stream()
            .map(place -> engine.home().resolve(place).resolve(name))
            .anyMatch(folder -> engine.mayRead(folder) && Files.isDirectory(folder));
  }

  private static Call call(Script script, List<String> inOrder, Exchange exchange)
      throws IOException {
    Call call = script.call();
    List<String> names = script.parameters();
    for (int i = 0; i < Math.min(names.size(), inOrder.size()); i++) {
      UrlArguments.setAsEsproc(call, names.get(i), inOrder.get(i));
    }
    Map<String, String> query = exchange.query();
    for (String name : names) {
      String given = query.get(name);
      if (name.equals("argpost") && exchange.body().length > 0) {
        call.set(
            name, exchange.text().lines().map(line -> line + "\n").collect(Collectors.joining()));
      } else if (given != null) {
        UrlArguments.setAsEsproc(call, name, given);
      }
    }
    return call;
  }

  @Override
  public void refuse(Exchange exchange, Failure failure) throws IOException {
    boolean missing = failure.code().equals("NOT_FOUND");
    exchange.send(
        missing ? 404 : failure.code().equals("TOO_LARGE") ? 413 : 500,
        Exchange.TEXT,
        missing ? "" : "error:" + failure.text());
  }
}
