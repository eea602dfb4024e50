package dev.spar.rel.schema;

import dev.spar.core.data.Column;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.Retyped;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.tuning.Thresholds;
import dev.spar.rel.algebra.Mistyped;
import dev.spar.rel.algebra.SqlTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Any source, or chain of steps over one, as a table of SQL with typed columns. */
public final class SourceTable {

  private final Plan plan;

  /** As the rows have them; none if the rows are plain values, which make one column. */
  private final List<String> fields;

  private final List<String> names;

  /** The {@link Type#bit}s that each column's values were seen to have. */
  private final int[] types;

  /** Some of its rows, for estimates. */
  private final Column sample;

  /** For the columns that were looked at, by their places. */
  private final Map<Integer, StrayWords> words;

  private final Predicate<String> mayRead;

  /**
   * For each column of decimals, their digits. Null unless the types are promised to another
   * application.
   */
  private @Nullable Map<Integer, Digits> promised;

  /** The most that any value has before and after the point. */
  private record Digits(int whole, int fraction) {
    static final Digits NONE = new Digits(0, 0);

    Digits covering(Column values) {
      int before = whole;
      int after = fraction;
      for (int i = 0; i < values.size(); i++) {
        if (values.get(i) instanceof BigDecimal exact) {
          before = Math.max(before, exact.precision() - exact.scale());
          after = Math.max(after, exact.scale());
        }
      }
      return new Digits(before, after);
    }

    /** If they do not all fit, half go to each side of the point. */
    RelDataType typeIn(RelDataTypeFactory factory) {
      RelDataTypeSystem rules = factory.getTypeSystem();
      int most = rules.getMaxPrecision(SqlTypeName.DECIMAL);
      int scale =
          whole + fraction <= most ? fraction : Math.max(0, Math.min(most / 2, most - whole));
      return factory.createTypeWithNullability(
          factory.createSqlType(
              SqlTypeName.DECIMAL, most, Math.min(scale, rules.getMaxScale(SqlTypeName.DECIMAL))),
          true);
    }
  }

  private SourceTable(
      Plan plan,
      List<String> fields,
      int[] types,
      Predicate<String> mayRead,
      Column sample,
      Map<Integer, StrayWords> words) {
    this.words = words;
    this.sample = sample;
    this.mayRead = mayRead;
    this.plan = plan;
    this.fields = fields;
    this.names = fields.isEmpty() ? List.of("_1") : SqlValidatorUtil.uniquify(fields, true);
    this.types = types;
  }

  /**
   * Finds the types of the columns that may be read.
   *
   * @param plan one that can be run again
   * @param thorough whether to look at every row, and not just the first ones
   */
  public static SourceTable of(
      Plan plan, Predicate<String> mayRead, boolean thorough, Context context) {
    if (plan instanceof Plan.Scan scan && scan.source() instanceof SequenceSource held) {
      return new Survey(plan, List.of(), mayRead).add(Batch.whole(held.members())).table();
    }
    List<String> known = plan instanceof Plan.Scan scan ? scan.source().fields() : List.of();
    List<String> read = known.stream().filter(mayRead).toList();
    Map<String, FieldStatistics> stored = SourceStatistics.storedIn(plan);
    if (hasTypes(stored, read)) {

      int[] types =
          known.stream()
              .mapToInt(
                  field ->
                      read.contains(field)
                          ? stored.getOrDefault(field, FieldStatistics.UNKNOWN).type().bit()
                          : 0)
              .toArray();
      return new SourceTable(plan, known, types, mayRead, Column.empty(), Map.of());
    }
    Plan sampled = narrowed(plan, known, read);
    for (int restarts = 0; ; restarts++) {
      Execution run = new Execution(context.job());
      if (!thorough) {
        run.allowGuesses(); // These types are themselves a guess, which the query checks.
        run.readInTurn();
      }
      Survey survey = new Survey(plan, known, mayRead);
      try (Pull<Batch> batches = run.read(Plans.open(sampled, run))) {
        Batch batch;
        while ((thorough || survey.rows < Thresholds.SQL_SAMPLE_ROWS)
            && (batch = batches.next()) != null) {
          survey.add(batch);
        }
        return survey.table();
      } catch (Retyped retyped) {
        if (!Plans.mayRestart(sampled, restarts)) {
          throw retyped;
        }
      }
    }
  }

  /**
   * Finds types to promise to another application, and keeps no rows. The plan runs once, unless it
   * can run again.
   *
   * @param known the fields, if they are known without rows
   * @param most how many rows are enough to look at
   * @param open whether later rows may be of any type in a column that has only nulls
   */
  public static SourceTable surveyed(
      Plan plan, List<String> known, long most, boolean open, Context context) {
    Map<String, FieldStatistics> statistics = SourceStatistics.storedIn(plan);
    boolean stored = hasTypes(statistics, known);
    boolean needsRows =
        !stored || statistics.values().stream().anyMatch(field -> field.type() == Type.DECIMAL);
    Survey survey =
        Objects.requireNonNull(
            Plans.restarting(
                plan,
                context,
                (rows, run) -> {
                  Survey seen = new Survey(Plan.of(Seq.empty()), known, any -> true);
                  seen.digits = new HashMap<>();
                  try (Pull<Batch> batches = run.read(rows)) {
                    for (Batch batch;
                        needsRows && seen.rows < most && (batch = batches.next()) != null; ) {
                      seen.add(batch);
                    }
                  }
                  return seen;
                }));
    int[] types =
        stored
            ? of(plan, any -> true, true, context).types
            : Arrays.stream(survey.types)
                .map(bits -> open && (bits & ~Type.NULL.bit()) == 0 ? -1 : bits)
                .toArray();
    SourceTable table =
        new SourceTable(
            survey.plan, List.copyOf(survey.fields), types, any -> true, Column.empty(), Map.of());
    table.promised = survey.digits;
    return table;
  }

  /** Its columns, within the limits of any application's types. */
  public RelDataType rowType(RelDataTypeFactory factory) {
    RelDataTypeFactory.Builder row = factory.builder();
    for (int i = 0; i < names.size(); i++) {
      row.add(
          names.get(i),
          promised != null && SqlTypes.nameOf(types[i]) == SqlTypeName.DECIMAL
              ? promised.getOrDefault(i, Digits.NONE).typeIn(factory)
              : SqlTypes.of(types[i], factory));
    }
    return row.build();
  }

  /** Whether neither a field nor a value was seen. */
  public boolean isBlank() {
    return fields.isEmpty() && (types[0] == -1 || (types[0] & ~Type.NULL.bit()) == 0);
  }

  /** Whether the source vouches for the types of these fields, so that no row need be checked. */
  private static boolean hasTypes(Map<String, FieldStatistics> stored, List<String> fields) {
    return !stored.isEmpty()
        && fields.stream()
            .allMatch(
                field -> stored.getOrDefault(field, FieldStatistics.UNKNOWN).type().isScalar());
  }

  private static Plan narrowed(Plan plan, List<String> fields, List<String> wanted) {
    boolean namesRepeat = Set.copyOf(fields).size() < fields.size();
    return plan instanceof Plan.Scan scan && wanted.size() < fields.size() && !namesRepeat
        ? new Plan.Scan(
            scan.source().withFields(wanted.isEmpty() ? fields.subList(0, 1) : wanted),
            scan.location())
        : plan;
  }

  /**
   * @param estimating whether to find statistics in the sample, which only joins repay
   */
  public TableType type(boolean estimating) {
    Map<String, FieldStatistics> stored = SourceStatistics.storedIn(plan);
    List<TableType.Field> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      boolean sampled =
          estimating && types[i] != 0 && sample.store() != null && !stored.containsKey(name);
      columns.add(
          new TableType.Field(
              name,
              types[i],
              sampled
                  ? SourceStatistics.ofSample(
                      TypedColumns.field(sample, fields, i), plan.sourceRows())
                  : stored.getOrDefault(name, FieldStatistics.UNKNOWN),
              words.containsKey(i) ? words.get(i).word() : null));
    }
    List<String> order = plan instanceof Plan.Scan scan ? scan.source().order() : List.of();
    return new TableType(
        columns,
        plan.sourceRows(),
        order.stream()
            .map(names::indexOf)
            .takeWhile(i -> i >= 0 && !TypedColumns.isMixed(types[i]))
            .toList());
  }

  /** The same columns over the rows of a later reading, which must still fit them. */
  public SourceTable over(Plan later, Context context) {
    List<String> known = later instanceof Plan.Scan scan ? scan.source().fields() : List.of();
    boolean changed = !known.isEmpty() && !known.containsAll(fields);
    if (!changed && hasTypes(SourceStatistics.storedIn(later), fields)) {
      SourceTable found = of(later, mayRead, true, context);
      changed =
          !found.names.equals(names)
              || IntStream.range(0, types.length)
                  .anyMatch(
                      i -> SqlTypes.nameOf(found.types[i] | types[i]) != SqlTypes.nameOf(types[i]));
    }
    if (changed) {
      throw new Mistyped("the columns have changed since the query was prepared");
    }
    SourceTable table = new SourceTable(later, fields, types, mayRead, sample, words);
    table.promised = promised;
    return table;
  }

  public List<String> names() {
    return names;
  }

  /** The columns in which rows were seen, but no value. */
  public List<String> namesWithOnlyNulls() {
    return IntStream.range(0, names.size())
        .filter(i -> types[i] == Type.NULL.bit())
        .mapToObj(names::get)
        .toList();
  }

  /**
   * Records of the columns that are used.
   *
   * @param exact whether a fraction among integers matters
   */
  public Plan scan(ColumnUse[] uses, boolean exact) {
    List<TypedColumns.Wanted> wanted = new ArrayList<>();
    for (int i = 0; i < uses.length; i++) {
      // Calcite's own operators ask for every column, and get null for one that the query cannot
      // mean.
      if (uses[i] != ColumnUse.NONE && (!names.equals(fields) || mayRead.test(names.get(i)))) {
        wanted.add(
            new TypedColumns.Wanted(
                i,
                names.get(i),
                uses[i] == ColumnUse.INSPECTED || promised != null ? types[i] : -1));
      }
    }
    List<String> read = wanted.stream().map(TypedColumns.Wanted::name).toList();
    Plan rows = names.equals(fields) ? narrowed(plan, fields, read) : plan;
    List<String> blank =
        IntStream.range(0, uses.length)
            .filter(
                i ->
                    uses[i] != ColumnUse.NONE
                        && wanted.stream().noneMatch(column -> column.position() == i))
            .mapToObj(names::get)
            .toList();
    return blank.isEmpty()
            && names.equals(fields)
            && hasTypes(SourceStatistics.storedIn(plan), read)
        ? rows
        : rows.then(new TypedColumns(fields, wanted, blank, exact), plan.location());
  }

  /** Gathers the types of columns from batches. */
  private static final class Survey {
    private final Plan plan;
    private final Predicate<String> mayRead;
    private final List<String> fields;
    private int[] types;
    private final Map<Integer, StrayWords> words = new HashMap<>();
    private Column sample = Column.empty();
    long rows;

    /** Null unless they are wanted. */
    @Nullable Map<Integer, Digits> digits;

    Survey(Plan plan, List<String> known, Predicate<String> mayRead) {
      this.plan = plan;
      this.mayRead = mayRead;
      fields = new ArrayList<>(known);
      types = new int[Math.max(1, fields.size())];
    }

    Survey add(Batch batch) {
      Column members = batch.column();
      sample = rows == 0 ? SourceStatistics.thinned(members) : sample;
      rows += batch.size();
      Shape first = batch.members().shape();
      if (first == null && !members.mayHold(Type.RECORD)) {
        if (fields.isEmpty()) {
          note(0, members);
        }
        return this;
      }
      if (first != null) {
        addFields(first);
      }
      for (int row = 0; members.store() == null && row < members.size(); row++) {
        if (members.get(row) instanceof Rec record && !Objects.equals(record.shape(), first)) {
          addFields(record.shape());
        }
      }
      for (int i = 0; i < fields.size(); i++) {
        if (mayRead.test(fields.get(i)) || fields.indexOf(fields.get(i)) < i) {
          note(i, TypedColumns.field(members, fields, i));
        }
      }
      return this;
    }

    private void note(int column, Column values) {
      words.computeIfAbsent(column, place -> new StrayWords()).add(values);
      int bits = TypedColumns.typesOf(values);
      types[column] |= bits;
      if (digits != null && (bits & Type.DECIMAL.bit()) != 0) {
        digits.put(column, digits.getOrDefault(column, Digits.NONE).covering(values));
      }
    }

    private void addFields(Shape shape) {
      fields.addAll(
          fields.isEmpty()
              ? shape.names()
              : shape.names().stream().filter(name -> !fields.contains(name)).toList());
      types = Arrays.copyOf(types, Math.max(1, fields.size()));
    }

    SourceTable table() {
      return new SourceTable(plan, List.copyOf(fields), types, mayRead, sample, words);
    }
  }
}
