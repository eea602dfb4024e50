package dev.spar.rel.physical;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Expr;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Recursion;
import dev.spar.core.plan.Spool;
import dev.spar.core.sort.Sort;
import dev.spar.core.sort.SortKeys;
import dev.spar.core.sort.TopN;
import dev.spar.core.source.Source;
import dev.spar.core.step.OrElse;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Skip;
import dev.spar.core.step.Step;
import dev.spar.core.step.Take;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.value.Values;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.rules.Optimizer;
import dev.spar.rel.schema.ColumnUse;
import dev.spar.rel.schema.SourceTable;
import dev.spar.rel.schema.TableType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.plan.RelDigest;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes a plan of steps from relational algebra, computing only the columns that are used. */
public final class Implementor {
  final Environment environment;
  private final Map<String, SourceTable> tables;
  private final boolean exact;
  private final boolean mayReorder;

  /** What stands for the last round's rows in each recursive query, by its name. */
  private final Map<List<String>, Relation> lastRounds = new HashMap<>();

  /** Whether what is being lowered goes into a join that does not show its order. */
  private boolean unordered;

  private final Map<RelDigest, Integer> occurrences = new HashMap<>();
  private final Map<Shared, Relation> spools = new HashMap<>();

  private record Shared(RelDigest digest, boolean inAnyOrder) {}

  /**
   * @param exact whether a fraction in a column of integers matters
   * @param mayReorder whether the query has a join of its own, and so promises no order
   */
  public Implementor(
      Environment environment, Map<String, SourceTable> tables, boolean exact, boolean mayReorder) {
    this.tables = tables;
    this.environment = environment;
    this.exact = exact;
    this.mayReorder = mayReorder;
  }

  /** The plan of a whole query. Its last step is an {@link OrElse} with the empty table. */
  public Plan result(RelNode query, List<String> names) {
    if (!Optimizer.has(query, RepeatUnion.class)) {
      countAggregates(query);
    }
    Relation rows = lower(query, ColumnUse.all(query, ColumnUse.PASSED));
    List<NamedExpr> fields = new ArrayList<>();
    Column[] none = new Column[names.size()];
    for (int i = 0; i < none.length; i++) {
      RexNode value = environment.rex.makeInputRef(query, i);
      if (SqlTypeUtil.isInterval(value.getType())) {
        // SPL has no such type, and a bare number would not show its unit.
        value =
            environment.rex.makeAbstractCast(
                SqlTypes.of(Type.STRING.bit(), environment.rex.getTypeFactory()), value, false);
      }
      fields.add(new NamedExpr(over(rows).member(value), FieldName.of(names.get(i))));
      none[i] = Column.nulls(SqlTypes.ofValues(value.getType()), 0);
    }
    return then(
            then(rows.plan(), projection(fields)), new OrElse(Seq.table(Shape.of(names), none, 0)))
        .withEstimate(rowsOf(query));
  }

  Relation lower(RelNode rel, ColumnUse[] uses) {
    environment.context.job().checkCancelled();
    Relation lowered;
    if (rel instanceof TableScan scan) {
      lowered = scan(scan, uses);
    } else if (rel instanceof LogicalValues values) {
      lowered = values(values);
    } else if (rel instanceof Filter filter) {
      lowered = filter(filter, uses);
    } else if (rel instanceof LogicalProject project) {
      lowered =
          project.containsOver()
              ? new WindowImplementor(this, project).lower(uses)
              : project(project, uses);
    } else if (rel instanceof LogicalSort sort) {
      lowered = sort(sort, uses);
    } else if (rel instanceof LogicalAggregate aggregate) {
      lowered = aggregate(aggregate);
    } else if (rel instanceof Join join) {
      lowered = new JoinImplementor(this, join, mayReorder).lower(uses);
    } else if (rel instanceof Union union) {
      lowered = union(union, uses);
    } else if (rel instanceof RepeatUnion recursive) {
      lowered = recursion(recursive);
    } else if (rel instanceof SetOp operation) {
      lowered = intersectOrExcept(operation);
    } else if (rel instanceof Uncollect unnest) {
      lowered = new UnnestImplementor(this, null).alone(unnest);
    } else if (rel instanceof Correlate lateral) {
      lowered = new UnnestImplementor(this, lateral).lateral(lateral, uses);
    } else {
      throw new SplException(
          ErrorCode.UNSUPPORTED,
          rel.getRelTypeName().replace("Logical", "").toLowerCase(Locale.ROOT)
              + " is not supported");
    }
    return lowered.plan().estimate() == Plan.NO_ESTIMATE
        ? new Relation(lowered.plan().withEstimate(rowsOf(rel)), lowered.fields())
        : lowered;
  }

  /** Likewise, saying whether the order of its rows is of no account. */
  Relation lower(RelNode rel, ColumnUse[] uses, boolean inAnyOrder) {
    boolean outer = unordered;
    unordered = inAnyOrder;
    Relation lowered = lower(rel, uses);
    unordered = outer;
    return lowered;
  }

  static double rowsOf(RelNode rel) {
    return rel.getCluster().getMetadataQuery().getRowCount(rel);
  }

  /** One that the query has several times, as a table of {@code with} may be, is computed once. */
  private Relation aggregate(LogicalAggregate aggregate) {
    RelDigest digest = aggregate.getRelDigest();
    Relation rows = spools.get(new Shared(digest, unordered));
    if (rows == null) {
      rows = new AggregateImplementor(this, aggregate, unordered).lower();
      if (occurrences.getOrDefault(digest, 0) > 1) {
        Source spool =
            new Spool(
                rows.plan().withEstimate(rowsOf(aggregate)), rows.fields(), environment.context);
        rows = new Relation(new Plan.Scan(spool, environment.location), rows.fields());
        spools.put(new Shared(digest, unordered), rows);
      }
    }
    return rows;
  }

  /** The rounds of a recursion run apart from the rest, so nothing in one is shared. */
  private void countAggregates(RelNode rel) {
    boolean repeated =
        rel instanceof LogicalAggregate
            && occurrences.merge(rel.getRelDigest(), 1, Integer::sum) > 1;
    if (!repeated) {
      rel.getInputs().forEach(this::countAggregates);
    }
  }

  static Step projection(List<NamedExpr> fields) {
    return new Project(fields, false, false);
  }

  Plan then(Plan plan, Step step) {
    return plan.then(step, environment.location);
  }

  RexTranslator over(Relation input) {
    return new RexTranslator(environment, input.fields());
  }

  static List<String> namesOf(RelNode rel) {
    return SqlValidatorUtil.uniquify(rel.getRowType().getFieldNames(), true);
  }

  private Relation scan(TableScan scan, ColumnUse[] uses) {
    List<String> name = scan.getTable().getQualifiedName();
    if (scan.getTable().unwrap(TableType.class) == null) {
      return Objects.requireNonNull(lastRounds.get(name));
    }
    SourceTable table = Objects.requireNonNull(tables.get(name.get(0)));
    return new Relation(table.scan(uses, exact), table.names());
  }

  private Relation values(LogicalValues values) {
    Store store = new Store(Shape.of(namesOf(values)));
    for (List<RexLiteral> tuple : values.getTuples()) {
      store.append(tuple.stream().map(SqlTypes::valueOf).toArray());
    }
    return new Relation(Plan.of(Seq.table(store)), namesOf(values));
  }

  private Relation filter(Filter filter, ColumnUse[] uses) {
    ColumnUse[] inputUses = uses.clone();
    ColumnUse.INSPECTED.addTo(inputUses, filter.getCondition());
    Relation input = lower(filter.getInput(), inputUses);
    return new Relation(
        then(input.plan(), new Select(over(input).condition(filter.getCondition()))),
        input.fields());
  }

  private Relation project(LogicalProject project, ColumnUse[] uses) {
    List<RexNode> values = project.getProjects();
    ColumnUse[] inputUses = ColumnUse.all(project.getInput(), ColumnUse.NONE);
    for (int i = 0; i < uses.length; i++) {
      uses[i].addTo(inputUses, values.get(i));
    }
    return computed(lower(project.getInput(), inputUses), values, uses, namesOf(project));
  }

  /** The values that are used, over an input. Merely picking columns needs no step. */
  Relation computed(Relation input, List<RexNode> values, ColumnUse[] uses, List<String> names) {
    List<String> picked = new ArrayList<>();
    List<NamedExpr> fields = new ArrayList<>();
    for (int i = 0; i < uses.length; i++) {
      if (values.get(i) instanceof RexInputRef ref) {
        picked.add(input.fields().get(ref.getIndex()));
      } else if (uses[i] == ColumnUse.NONE) {
        picked.add("");
      }
      if (uses[i] != ColumnUse.NONE) {
        fields.add(new NamedExpr(over(input).member(values.get(i)), FieldName.of(names.get(i))));
      }
    }
    return picked.size() == uses.length
        ? new Relation(input.plan(), picked)
        : new Relation(then(input.plan(), projection(fields)), names);
  }

  /** Records with just the columns that are used, under these names. */
  Plan renamed(Relation input, ColumnUse[] uses, List<String> names) {
    List<NamedExpr> fields = new ArrayList<>();
    for (int i = 0; i < uses.length; i++) {
      if (uses[i] != ColumnUse.NONE) {
        fields.add(new NamedExpr(over(input).column(i), FieldName.of(names.get(i))));
      }
    }
    return then(input.plan(), projection(fields));
  }

  private Relation sort(LogicalSort sort, ColumnUse[] uses) {
    ColumnUse[] inputUses = uses.clone();
    sort.getCollation().getKeys().forEach(key -> ColumnUse.INSPECTED.addTo(inputUses, key));
    Relation input = lower(sort.getInput(), inputUses, false);
    long offset = sort.offset == null ? 0 : count(sort.offset);
    long end = sort.fetch == null ? Long.MAX_VALUE : offset + count(sort.fetch);
    Plan plan = input.plan();
    if (!sort.getCollation().getKeys().isEmpty()) {
      SortKeys order = new SortKeys(over(input).sortKeys(sort.getCollation()), null);
      plan =
          then(
              plan,
              end > 0 && end < Integer.MAX_VALUE
                  ? new TopN(order, (int) end)
                  : new Sort(order, true));
    }
    if (end == 0 || (end < Integer.MAX_VALUE && sort.getCollation().getKeys().isEmpty())) {
      plan = then(plan, new Take((int) end));
    }
    return new Relation(offset == 0 ? plan : then(plan, new Skip(offset)), input.fields());
  }

  private long count(RexNode rows) {
    Object value = new RexTranslator(environment, List.of()).value(rows).eval(environment.context);
    if (!(value instanceof Number number) || number.doubleValue() < 0) {
      throw SplException.badArgument(
          "limit and offset need a number of rows, not " + Values.describe(value));
    }
    return (long) Math.min(number.doubleValue(), Long.MAX_VALUE / 4.0);
  }

  private Relation recursion(RepeatUnion query) {
    List<String> names = namesOf(query);
    ColumnUse[] uses = ColumnUse.all(query, ColumnUse.INSPECTED);
    TableSpool seed = (TableSpool) query.getSeedRel();
    Plan first = renamed(lower(seed.getInput(), uses), uses, names);
    Plan lastRound = Plan.of(Seq.empty()).withEstimate(0);
    lastRounds.put(seed.getTable().getQualifiedName(), new Relation(lastRound, names));
    Plan round = renamed(lower(query.getIterativeRel().getInput(0), uses), uses, names);
    return new Relation(
        then(first, new Recursion(round, lastRound, Shape.of(names), !query.all)), names);
  }

  private Relation union(Union union, ColumnUse[] uses) {
    if (!union.all) {
      RelNode all = union.copy(union.getTraitSet(), union.getInputs(), true);
      return lower(
          LogicalAggregate.create(
              all, List.of(), ImmutableBitSet.range(uses.length), null, List.of()),
          uses);
    }
    List<String> names = namesOf(union);
    List<Plan> inputs = new ArrayList<>();
    for (RelNode input : union.getInputs()) {
      inputs.add(renamed(lower(input, uses), uses, names));
    }
    return new Relation(new Plan.Combine(inputs, new Concatenation(), environment.location), names);
  }

  /** Counts how often each input has each row, and gives the row as often as those counts say. */
  private Relation intersectOrExcept(SetOp operation) {
    RelBuilder builder =
        RelFactories.LOGICAL_BUILDER
            .create(operation.getCluster(), null)
            .transform(config -> config.withBloat(-1));
    int width = operation.getRowType().getFieldCount();
    int inputs = operation.getInputs().size();
    boolean intersects = operation.kind == SqlKind.INTERSECT;
    // An except needs one count: the first input's rows less the others', or just the others'.
    int marks = intersects ? inputs : 1;
    for (int input = 0; input < inputs; input++) {
      builder.push(operation.getInput(input));
      List<RexNode> values = new ArrayList<>(builder.fields());
      for (int mark = 0; mark < marks; mark++) {
        int own = intersects || operation.all ? 1 : 0;
        values.add(builder.literal(mark == input ? own : intersects ? 0 : -1));
      }
      builder.project(values);
    }
    builder.union(true, inputs);
    builder.aggregate(
        builder.groupKey(ImmutableBitSet.range(width)),
        builder.fields().subList(width, width + marks).stream().map(builder::sum).toList());
    RexNode copies = builder.field(width);
    for (RexNode count : builder.fields().subList(width + 1, width + marks)) {
      copies =
          builder.call(SqlStdOperatorTable.CASE, builder.lessThan(count, copies), count, copies);
    }
    Relation counts = lower(builder.peek(), ColumnUse.all(builder.peek(), ColumnUse.INSPECTED));
    List<String> fields = counts.fields().subList(0, width);
    RexNode isKept =
        builder.greaterThan(copies, builder.literal(intersects || operation.all ? 0 : -1));
    Plan kept = then(counts.plan(), new Select(over(counts).condition(isKept)));
    if (!operation.all) {
      return new Relation(kept, fields);
    }
    Expr series =
        SqlScalars.call(
            SqlScalars.class, "series", List.of(), Exprs.constant(1), over(counts).value(copies));
    return new Relation(
        then(
            kept,
            new UnnestRows(
                Shape.of(fields),
                List.of(environment.inLoop(series)),
                counts.fields().subList(width, width + 1),
                false)),
        fields);
  }
}
