package dev.spar.calcite;

import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Multimap;
import com.google.common.io.MoreFiles;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Planner;
import dev.spar.core.plan.Plans;
import dev.spar.parser.Parameter;
import dev.spar.rel.planner.ScriptPlanner;
import dev.spar.rel.plugin.PluginTable;
import dev.spar.runtime.catalog.Catalog;
import dev.spar.runtime.interpret.Activation;
import dev.spar.runtime.interpret.Program;
import dev.spar.runtime.interpret.Scripts;
import dev.spar.runtime.interpret.SqlCell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.schema.Function;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.jspecify.annotations.Nullable;

/**
 * The files of a folder, each under its name without the extension, unless another has that too.
 */
final class FolderSchema extends AbstractSchema {
  private static final Set<String> SCRIPTS = Set.of("spl", "splx", "dfx");
  private static final Set<String> DATA =
      Set.of("csv", "tsv", "txt", "json", "jsonl", "xls", "xlsx", "parquet", "btx", "ctx");
  private static final int MOST_TABLES = 256;

  private record Version(Path file, long modified, long size, List<@Nullable Object> arguments) {}

  private final Path folder;
  private final Settings settings;
  private final Scripts scripts = new Scripts(Catalog::standard);

  /**
   * A table knows its columns, which it takes a reading of the file or a run of the script to find.
   */
  private final Map<Version, PluginTable> tables = new ConcurrentHashMap<>();

  FolderSchema(Path folder, Settings settings) {
    this.folder = folder;
    this.settings = settings;
  }

  @Override
  protected Map<String, Table> getTableMap() {
    Map<String, Table> named = new HashMap<>();
    files().forEach((name, file) -> named.put(name, table(file, List.of())));
    return named;
  }

  @Override
  protected Multimap<String, Function> getFunctionMultimap() {
    ImmutableMultimap.Builder<String, Function> functions = ImmutableMultimap.builder();
    files()
        .forEach(
            (name, file) -> {
              List<Parameter> parameters = parametersOf(file);
              if (!parameters.isEmpty()) {
                functions.put(
                    name, new ScriptMacro(parameters, arguments -> table(file, arguments)));
              }
            });
    return functions.build();
  }

  /** None for a script that cannot be read, which says why only to the query that names it. */
  private List<Parameter> parametersOf(Path file) {
    try {
      return SCRIPTS.contains(extension(file)) ? load(file).grid().parameters() : List.of();
    } catch (SplException unreadable) {
      return List.of();
    }
  }

  private Map<String, Path> files() {
    try (Stream<Path> listing = Files.list(folder)) {
      Map<String, Path> named = new HashMap<>();
      listing
          .filter(file -> SCRIPTS.contains(extension(file)) || DATA.contains(extension(file)))
          .collect(Collectors.groupingBy(file -> MoreFiles.getNameWithoutExtension(file)))
          .forEach(
              (stem, files) ->
                  files.forEach(file -> named.put(files.size() == 1 ? stem : nameOf(file), file)));
      return named;
    } catch (IOException e) {
      throw new SplException(ErrorCode.IO, "cannot list the folder " + folder, e);
    }
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static String extension(Path file) {
    return MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT);
  }

  private PluginTable table(Path file, List<@Nullable Object> arguments) {
    Version version =
        new Version(file, file.toFile().lastModified(), file.toFile().length(), arguments);
    if (tables.size() > MOST_TABLES && !arguments.isEmpty()) {
      tables.keySet().removeIf(known -> !known.arguments.isEmpty());
    }
    tables
        .keySet()
        .removeIf(known -> known.file.equals(file) && known.modified != version.modified);
    return tables.computeIfAbsent(
        version,
        absent ->
            new PluginTable(
                nameOf(file) + (arguments.isEmpty() ? "" : arguments),
                this::startJob,
                context -> rows(file, arguments, context)));
  }

  private Context startJob() {
    Map<Class<?>, Object> services =
        new ConcurrentHashMap<>(Map.of(Scripts.class, scripts, Planner.class, new ScriptPlanner()));
    Job job = new Job(settings, AccessPolicy.UNRESTRICTED, System.err::print, services);
    return new Activation(scripts.compile("", ""), job, null).context();
  }

  private Program load(Path file) {
    return scripts.load(nameOf(file), file, settings.get("spl.charset"));
  }

  private Plan rows(Path file, List<@Nullable Object> arguments, Context context) {
    Location place = new Location(nameOf(file), "", "", 0, 0);
    if (!SCRIPTS.contains(extension(file))) {
      return SqlCell.rowsOf(nameOf(file), place, context);
    }
    Activation script = new Activation(load(file), context.job(), null);
    List<Parameter> parameters = script.program().grid().parameters();
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) != null) {
        script.set(parameters.get(i).name(), arguments.get(i));
      }
    }
    Object result = Activation.oneValue(script.run());
    Object rows =
        result == null ? Seq.empty() : Type.of(result).isScalar() ? Seq.of(result) : result;
    // A cursor is read now, so that the script runs once for each scan.
    return Plan.of(
        Plans.run(SqlCell.rowsOf(rows, place, context), context) instanceof Seq all
            ? all
            : Seq.empty());
  }
}
