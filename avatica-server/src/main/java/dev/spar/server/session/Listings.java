package dev.spar.server.session;

import dev.spar.api.Call;
import dev.spar.api.JavaValues;
import dev.spar.api.Result;
import dev.spar.api.Script;
import dev.spar.api.ScriptParameter;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.api.Tabulation;
import dev.spar.jdbc.ConnectionTarget.Listing;
import dev.spar.jdbc.Heading;
import dev.spar.jdbc.NamePattern;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lists the data files and scripts under the home folder, for {@code DatabaseMetaData}. */
public final class Listings {
  private static final int DEEPEST = 16;

  private final Caller caller;
  private final Spar engine;
  private final ServerJob job;

  public Listings(Caller caller, ServerJob job) {
    this.caller = caller;
    engine = caller.engine();
    this.job = job;
  }

  /**
   * Each script that the caller may call, but for those that cannot be read, with its parameters.
   */
  public Map<String, List<ScriptParameter>> signatures(@Nullable String pattern) {
    Map<String, List<ScriptParameter>> signatures = new LinkedHashMap<>();
    for (String name : names(true, pattern)) {
      try {
        Script script = caller.scripts().find(name);
        if (script != null) {
          signatures.put(name, script.signature());
        }
      } catch (SparException unreadable) {
        job.check(); // One file that is not what its name says must not hide the others.
      }
    }
    return signatures;
  }

  private Set<String> names(boolean ofScripts, @Nullable String pattern) {
    Set<String> names = new TreeSet<>();
    for (String file : files(ofScripts ? ScriptFinder.EXTENSIONS : engine.tableExtensions())) {
      String name = file.substring(0, file.length() - ScriptFinder.extensionLength(file));
      if (NamePattern.matches(pattern, name)
          && (ofScripts
              ? caller.scripts().offers(Path.of(file))
              : caller.sendsCode() && engine.mayRead(Path.of(file)))) {
        names.add(name);
      }
    }
    return names;
  }

  List<List<@Nullable Object>> list(Listing listing, @Nullable String pattern) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    switch (listing) {
      case TABLES, SCRIPTS ->
          names(listing == Listing.SCRIPTS, pattern).forEach(name -> rows.add(row(name)));
      case FIELDS -> names(false, pattern).forEach(name -> addFields(name, rows));
      case PARAMETERS ->
          signatures(pattern).forEach((name, parameters) -> addParameters(name, parameters, rows));
    }
    return rows;
  }

  private static List<@Nullable Object> row(@Nullable Object... values) {
    return Arrays.asList(values);
  }

  private void addFields(String file, List<List<@Nullable Object>> rows) {
    Call read =
        engine.compile("=T@c(?1).fetch@x(1000)\n=ifn(A1,T(?1))").call().placeholders(List.of(file));
    try (Result result = job.run(read)) {
      Tabulation first = result.tabulate(0);
      List<Heading> headings =
          first.fields() == null ? List.of() : new RowReader(first, 0).headings();
      for (int i = 0; i < headings.size(); i++) {
        rows.add(row(file, headings.get(i).name(), i + 1, headings.get(i).kind().name()));
      }
    } catch (SparException unreadable) {
      job.check(); // As for scripts, the others are still listed.
    }
  }

  private static void addParameters(
      String name, List<ScriptParameter> parameters, List<List<@Nullable Object>> rows) {
    for (int i = 0; i < parameters.size(); i++) {
      ScriptParameter parameter = parameters.get(i);
      Object usual = parameter.defaultValue();
      rows.add(
          row(
              name,
              parameter.name(),
              i + 1,
              ArgumentBinding.placeholderFor(parameter).kind().name(),
              parameter.required(),
              parameter.description(),
              usual == null
                  ? null
                  : usual instanceof String text
                      ? "'" + text.replace("'", "''") + "'"
                      : JavaValues.exactText(usual)));
    }
  }

  /**
   * Their paths from the home folder. Hidden folders, and those that are tables, are not entered.
   */
  private List<String> files(List<String> extensions) {
    List<String> found = new ArrayList<>();
    addFiles(engine.home(), "", 0, extensions, found);
    return found;
  }

  private void addFiles(
      Path folder, String prefix, int depth, List<String> extensions, List<String> found) {
    job.check();
    String[] entries = folder.toFile().list((parent, name) -> !name.startsWith("."));
    for (String name : entries == null ? new String[0] : entries) {
      Path entry = folder.resolve(name);
      if (extensions.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith)) {
        found.add(prefix + name);
      } else if (depth < DEEPEST && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        addFiles(entry, prefix + name + "/", depth + 1, extensions, found);
      }
    }
  }
}
