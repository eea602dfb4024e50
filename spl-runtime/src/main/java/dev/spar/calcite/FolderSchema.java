package dev.spar.calcite;

import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Multimap;
import com.google.common.io.MoreFiles;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.InputLog;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import dev.spar.core.plan.ChainAnalysis;
import dev.spar.core.plan.Planner;
import dev.spar.parser.Parameter;
import dev.spar.rel.planner.ScriptPlanner;
import dev.spar.rel.plugin.SparTable;
import dev.spar.rel.plugin.SparTableFunction;
import dev.spar.runtime.catalog.Catalog;
import dev.spar.runtime.chain.Chains;
import dev.spar.runtime.interpret.Activation;
import dev.spar.runtime.interpret.Program;
import dev.spar.runtime.interpret.Scripts;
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
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaVersion;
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

  private record Key(Path file, List<@Nullable Object> constants) {}

  private record Entry(SparTable table, InputLog inputs) {}

  private final Path folder;
  private final Settings settings;
  private final Scripts scripts = new Scripts(Catalog::standard);

  /**
   * A table knows its columns, which it takes a reading of the file or a run of the script to find.
   */
  private final Map<Key, Entry> tables = new ConcurrentHashMap<>();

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
                    name,
                    new SparTableFunction(
                        parameters.stream().map(Parameter::name).toList(),
                        arguments -> table(file, arguments)));
              }
            });
    return functions.build();
  }

  /** None for a script that cannot be read, which says why only to the query that names it. */
  private List<Parameter> parametersOf(Path file) {
    try {
      return isScript(file) ? load(file).grid().parameters() : List.of();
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

  static boolean isScript(Path file) {
    return SCRIPTS.contains(extension(file));
  }

  /**
   * Calcite asks for one before each statement. A database gives no sign of a change, so what reads
   * one is typed again.
   */
  @Override
  public Schema snapshot(SchemaVersion version) {
    tables.values().removeIf(known -> known.inputs.hasRemote());
    return this;
  }

  private SparTable table(Path file, List<@Nullable Object> constants) {
    if (tables.size() > MOST_TABLES && !constants.isEmpty()) {
      tables.keySet().removeIf(known -> !known.constants.isEmpty());
    }
    return tables.compute(
            new Key(file, constants),
            (key, known) -> {
              if (known != null && !known.inputs.hasChangedFile()) {
                return known;
              }
              FileRows rows = new FileRows(this, file, constants);
              return new Entry(new SparTable(nameOf(file), rows), rows.inputs());
            })
        .table;
  }

  Context startJob() {
    Map<Class<?>, Object> services =
        new ConcurrentHashMap<>(
            Map.of(
                Scripts.class,
                scripts,
                Planner.class,
                new ScriptPlanner(),
                ChainAnalysis.class,
                new Chains()));
    Job job = new Job(settings, AccessPolicy.UNRESTRICTED, System.err::print, services);
    return new Activation(scripts.compile("", ""), job, null).context();
  }

  Program load(Path file) {
    return scripts.load(nameOf(file), file, settings.get("spl.charset"));
  }
}
