package dev.spar.calcite;

import dev.spar.core.data.Temporals;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.job.InputLog;
import dev.spar.core.job.Job;
import dev.spar.core.plan.Plan;
import dev.spar.parser.Parameter;
import dev.spar.rel.plugin.SparTable;
import dev.spar.runtime.interpret.Activation;
import dev.spar.runtime.interpret.Program;
import dev.spar.runtime.interpret.SqlCell;
import dev.spar.runtime.parameter.ParameterType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a data file, or of a script with those of its arguments that are constants. */
final class FileRows implements SparTable.Rows {
  /** A script's cursor may be endless. A file is typed from all its rows. */
  private static final long SCRIPT_ROWS_TO_TYPE = 1_000_000;

  private final FolderSchema folder;
  private final Path file;
  private final List<@Nullable Object> constants;
  private final InputLog inputs = new InputLog();

  /**
   * @param constants null for each argument that is left out, or known only when a query runs
   */
  FileRows(FolderSchema folder, Path file, List<@Nullable Object> constants) {
    this.folder = folder;
    this.file = file;
    this.constants = constants;
    inputs.add(file);
  }

  /** All that its columns were learnt from. */
  InputLog inputs() {
    return inputs;
  }

  @Override
  public Context startJob() {
    return folder.startJob();
  }

  @Override
  public long rowsToType() {
    return FolderSchema.isScript(file) ? SCRIPT_ROWS_TO_TYPE : Long.MAX_VALUE;
  }

  @Override
  public Plan read(List<@Nullable Object> arguments, Context context) {
    String name = String.valueOf(file.getFileName());
    Location place = new Location(name, "", "", 0, 0);
    if (!FolderSchema.isScript(file)) {
      return SqlCell.rowsOf(name, place, context);
    }
    Program program = folder.load(file);
    Activation script = new Activation(program, context.job(), null);
    List<Parameter> parameters = program.grid().parameters();
    for (int i = 0; i < Math.min(arguments.size(), parameters.size()); i++) {
      String parameter = parameters.get(i).name();
      Object value = arguments.get(i);
      if (value != null) {
        script.set(
            parameter,
            i < constants.size() && constants.get(i) != null
                ? value
                : bound(value, program.signature().typeOf(parameter)));
      }
    }
    return SqlCell.resultOf(script.runToPlan(), place, context);
  }

  /**
   * Calcite hands over a bare {@code ?} of a temporal type as a number: an int of days or
   * milliseconds, or a long for a timestamp.
   */
  private static Object bound(Object value, ParameterType type) {
    if (!(value instanceof Integer || value instanceof Long)) {
      return value;
    }
    long number = ((Number) value).longValue();
    return switch (type) {
      case DATE, DATETIME ->
          value instanceof Integer
              ? Temporals.date(number * Temporals.DAY)
              : Temporals.datetime(Temporals.ofMillis(number));
      case TIME -> Temporals.time(Temporals.ofMillis(number));
      default -> value;
    };
  }

  /**
   * If the script gives no columns without some arguments, it gets stand-ins, in a run that changes
   * nothing outside.
   */
  @Override
  public SparTable.Description describe(SparTable.Describer reader) {
    SparTable.Description described = null;
    SplException failure = null;
    try {
      described = describe(constants, reader);
    } catch (SplException e) {
      failure = e;
    }
    if (described == null || described.columns().isBlank()) {
      List<@Nullable Object> standIns = standIns();
      try {
        described = standIns.isEmpty() ? described : describe(standIns, reader);
      } catch (SplException lessTelling) {
        // The first run says more about what is wrong.
      }
    }
    if (described == null) {
      throw Objects.requireNonNull(failure);
    }
    return described;
  }

  private SparTable.Description describe(
      List<@Nullable Object> arguments, SparTable.Describer reader) {
    Context context = startJob();
    try (Job job = context.job()) {
      job.provide(InputLog.class, inputs);
      job.showPlans();
      if (!arguments.equals(constants)) {
        job.explain();
      }
      return reader.read(read(arguments, context), openParameters(), context);
    }
  }

  private Set<String> openParameters() {
    return IntStream.range(0, constants.size())
        .filter(i -> constants.get(i) == null)
        .mapToObj(i -> folder.load(file).grid().parameters().get(i).name())
        .collect(Collectors.toSet());
  }

  /**
   * The constants, with 1 for each other parameter that has no default; none if there is no such
   * parameter.
   */
  private List<@Nullable Object> standIns() {
    if (!FolderSchema.isScript(file)) {
      return List.of();
    }
    Program program = folder.load(file);
    List<@Nullable Object> values = new ArrayList<>();
    boolean lacks = false;
    for (Parameter parameter : program.grid().parameters()) {
      Object value = values.size() < constants.size() ? constants.get(values.size()) : null;
      Object usual = program.signature().defaultOf(parameter);
      if (value == null
          && (usual == null
              || usual.equals("")
              || program.signature().isRequired(parameter.name()))) {
        value =
            program.signature().typeOf(parameter.name()) == ParameterType.BOOLEAN
                ? (Object) true
                : (Object) 1;
        lacks = true;
      }
      values.add(value);
    }
    return lacks ? values : List.of();
  }
}
