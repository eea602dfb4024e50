package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.group.Groups;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ways in which a script reads a composite table. */
public final class Queries {
  /** A column of a result, written {@code column:name}. */
  public record Choice(FieldName column, @Nullable FieldName name) {}

  /** A step that looks a column up in a dimension, and drops some rows by what it finds. */
  public record Match(FieldName column, Step lookup) {}

  /** Which rows to read: those where the condition holds, and that every match then keeps. */
  public record Filter(@Nullable MemberExpr condition, List<Match> matches) {}

  private final CompositeTable target;
  private final Table table;
  private final Shape available;
  private final Location location;
  private final Context context;

  public Queries(CompositeTable target, Location location, Context context) {
    this.target = target;
    this.location = location;
    this.context = context;
    List<Table> line = target.line();
    table = line.get(line.size() - 1);
    Set<String> names = new LinkedHashSet<>();
    for (int level = line.size() - 1; level >= 0; level--) {
      names.addAll(line.get(level).shape().names());
    }
    available = Shape.of(List.copyOf(names));
  }

  /** Some columns of the rows where a condition holds, in key order. */
  public Plan rows(List<Choice> columns, Filter filter, int segment, int segments) {
    return plan(columns, filter, Narrowing.toSegment(segment, segments), null);
  }

  /** Likewise in no fixed order, through the named index or else one that the condition names. */
  public Plan indexed(List<Choice> columns, @Nullable MemberExpr where, @Nullable String name) {
    List<String> names = new ArrayList<>();
    for (Derived index : table.derived()) {
      if (index.kind() == Derived.Kind.INDEX) {
        boolean helps = where != null && where.traits().names().contains(index.by().get(0));
        if (name == null ? helps : index.name().equals(name)) {
          return plan(columns, new Filter(where, List.of()), Narrowing.NONE, index.name());
        }
        names.add(index.name());
      }
    }
    if (name != null) {
      throw new SplException(ErrorCode.UNKNOWN_NAME, target + " has no index named " + name)
          .suggesting(name, names);
    }
    return rows(columns, new Filter(where, List.of()), 1, 1);
  }

  private Plan plan(
      List<Choice> columns, Filter filter, Narrowing narrowing, @Nullable String index) {
    MemberExpr where = filter.condition;
    List<String> stored = storedNames(columns);
    Shape result = resultShape(columns, stored);
    List<String> listed = new ArrayList<>(stored);
    filter.matches.forEach(match -> listed.add(available.name(match.column.requireIn(available))));
    List<String> read = fieldsRead(listed, where == null ? Traits.NONE : where.traits());
    Shape scanned = CtxSource.keyed(read, read, table.keyNames());
    Plan plan = new Plan.Scan(new CtxSource(target, scanned, narrowing, index), location);
    plan = where == null ? plan : plan.then(new Select(where), location);
    for (Match match : filter.matches) {
      plan = plan.then(match.lookup, location);
    }
    if (filter.matches.isEmpty() && read.equals(stored) && scanned.equals(result)) {
      // A selection is not a table, so it is copied into one.
      return where == null ? plan : plan.then(new Project(List.of(), true, false), location);
    }
    List<NamedExpr> fields = new ArrayList<>();
    for (int i = 0; i < stored.size(); i++) {
      fields.add(
          new NamedExpr(MemberExpr.field(stored.get(i), context), FieldName.of(result.name(i))));
    }
    plan = plan.then(new Project(fields, false, false), location);
    return result.hasKey() ? plan.then(new PrimaryKeys(result), location) : plan;
  }

  private List<String> storedNames(List<Choice> columns) {
    return columns.isEmpty()
        ? table.shape().names()
        : columns.stream().map(each -> available.name(each.column.requireIn(available))).toList();
  }

  private Shape resultShape(List<Choice> columns, List<String> stored) {
    List<String> names = new ArrayList<>(stored);
    for (int i = 0; i < columns.size(); i++) {
      FieldName name = columns.get(i).name;
      if (name != null) {
        names.set(i, name.name());
      }
    }
    return CtxSource.keyed(stored, names, table.keyNames());
  }

  /** The listed fields, and those that expressions with these traits may read. */
  private List<String> fieldsRead(List<String> listed, Traits traits) {
    Set<String> read =
        new LinkedHashSet<>(readsWholeRecords(traits) ? table.shape().names() : List.of());
    read.addAll(listed);
    available.names().stream().filter(traits.names()::contains).forEach(read::add);
    return List.copyOf(read);
  }

  static boolean readsWholeRecords(Traits traits) {
    return traits.has(Traits.Flag.MEMBER)
        || traits.has(Traits.Flag.NUMBERED_FIELD)
        || traits.has(Traits.Flag.OUTER_LOOP)
        || traits.has(Traits.Flag.OPAQUE);
  }

  /** The first row of each key that is there. A key of several fields is a sequence. */
  public Seq find(Seq keys, List<Choice> columns) {
    target.requireKey(table, "find");
    List<String> stored = storedNames(columns);
    try (FileBytes file = FileBytes.open(target.file())) {
      List<Table> line = target.line(file);
      Shape read = Inheritance.ownFields(line, stored);
      KeyLookup lookup =
          new KeyLookup(file, line.get(line.size() - 1), keyFields(keys), read.names());
      return Inheritance.complete(lookup.inKeyOrder(), read, stored, line, file)
          .toTable(resultShape(columns, stored));
    }
  }

  private ColumnarRows keyFields(Seq keys) {
    int width = !keys.isEmpty() && keys.get(0) instanceof Seq first ? first.size() : 1;
    ColumnBuilder[] fields = new ColumnBuilder[width];
    Arrays.setAll(fields, field -> new ColumnBuilder(keys.size()));
    for (Object key : keys) {
      Seq parts = key instanceof Seq several ? several : Seq.of(key);
      if (parts.size() != width || width == 0 || width > table.keys()) {
        throw SplException.badArgument(
            "a key of " + target + " has a value for each of " + table.keyNames());
      }
      for (int field = 0; field < width; field++) {
        fields[field].add(parts.get(field));
      }
    }
    return new ColumnarRows(
        Arrays.stream(fields).map(ColumnBuilder::build).toArray(Column[]::new), keys.size());
  }

  /** For each key of some rows in key order that the table has too, a record of these fields. */
  public Plan joined(Plan rows, List<NamedExpr> fields) {
    target.requireKey(table, "new");
    Traits traits = Loops.traitsOf(NamedExpr.values(fields));
    List<String> read = fieldsRead(fields.isEmpty() ? table.shape().names() : List.of(), traits);
    Plan both = rows.then(new TableKeyJoin(target, read), location);
    return fields.isEmpty() ? both : both.then(new Project(fields, false, false), location);
  }

  /** What the grouping gives for the rows where a condition holds, from a cuboid if one serves. */
  public @Nullable Object groups(Groups groups, @Nullable MemberExpr where) {
    try (FileBytes file = FileBytes.open(target.file())) {
      Plan fromCuboid =
          Cuboids.answer(target.current(file), available, groups, where, file, context);
      if (fromCuboid != null) {
        return Plans.run(fromCuboid, context);
      }
    }
    Traits traits = where == null ? groups.traits() : groups.traits().and(where.traits());
    Shape read = Shape.of(fieldsRead(List.of(), traits));
    Plan plan = new Plan.Scan(new CtxSource(target, read, Narrowing.NONE, null), location);
    plan = where == null ? plan : plan.then(new Select(where), location);
    return Plans.run(plan.then(groups, location), context);
  }
}
