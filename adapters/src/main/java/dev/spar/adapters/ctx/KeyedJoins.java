package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Traits;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Project;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merge joins of a composite table with rows that are in the order of its key. */
public final class KeyedJoins {
  private static final Pattern NESTED = Pattern.compile("(?Us)(\\w+)\\s*(?:\\{(.+)}|\\.(.+))");

  private final Queries queries;
  private final Table table;
  private final Location location;
  private final Context context;

  public KeyedJoins(Queries queries) {
    this.queries = queries;
    table = queries.table;
    location = queries.location;
    context = queries.context;
  }

  /**
   * The side of a join that is not stored.
   *
   * @param all its rows if they are in memory, so that only pages with their keys need be read
   * @param key the fields to join by; if none, they are found from the shape
   */
  public record Partner(Plan rows, Shape shape, @Nullable Seq all, List<FieldName> key) {}

  /**
   * {@code new} and {@code news}. The main side has one row for a key, and the detail side any
   * number. A name that both sides have is the partner's field.
   *
   * @param perKey whether there is a record for each key, and not for each detail row
   */
  public Plan joined(
      Partner partner,
      boolean tableIsMain,
      boolean perKey,
      List<NamedAggregate> listed,
      Queries.Filter filter) {
    queries.target.requireKey(table, tableIsMain ? "new" : "news");
    List<String> theirKey = keyOf(partner, tableIsMain);
    List<String> ownKey = table.keyNames().subList(0, theirKey.size());
    List<NamedAggregate> values = listed.isEmpty() ? allFields(partner.shape) : listed;
    Traits traits = new Groups(Grouping.NONE, values, GroupLayout.USUAL).traits();
    List<String> theirs =
        partner.shape.names().stream()
            .filter(name -> Queries.readsWholeRecords(traits) || traits.names().contains(name))
            .toList();
    List<String> own = new ArrayList<>(queries.fieldsRead(List.of(), traits));
    own.removeAll(theirs);

    Narrowing narrowing =
        partner.all == null
            ? Narrowing.NONE
            : Narrowing.NONE.within(
                KeyLookup.ranges(
                    ownKey.get(0),
                    Columns.fields(partner.all.column(), Shape.of(theirKey))[0],
                    context.job()));
    Plan stored = queries.rows(choices(ownKey, own), filter, narrowing, Queries.Order.KEY);
    Plan pairs =
        new Plan.Combine(
            tableIsMain
                ? List.of(partner.rows, firsts(stored, ownKey))
                : List.of(firsts(partner.rows, theirKey), stored),
            new MergeJoin(
                List.of(side("given", theirKey), side("stored", ownKey)), MergeJoin.Kind.INNER),
            location);

    List<NamedExpr> both = new ArrayList<>();
    own.forEach(name -> both.add(fieldOf("stored", name, name)));
    theirs.forEach(name -> both.add(fieldOf("given", name, name)));
    Step result;
    if (perKey || values.stream().anyMatch(value -> !value.aggregate().aggregates().isEmpty())) {
      List<String> by = new ArrayList<>();
      for (String name : ownKey) {
        both.add(fieldOf("stored", name, "#" + name));
        by.add("#" + name);
      }
      // As keys, the main side's fields can stand beside an aggregate.
      (tableIsMain ? own : theirs)
          .stream().filter(name -> standsBesideAggregate(name, values)).forEach(by::add);
      Grouping runs = new Grouping(NamedExpr.fields(by, context), Grouping.Kind.ADJACENT, false);
      result = new Groups(runs, values, new GroupLayout(true, false));
    } else {
      result =
          new Project(
              values.stream()
                  .map(
                      value ->
                          new NamedExpr(
                              value.aggregate().result().frozen(), FieldName.of(value.fieldName())))
                  .toList(),
              false,
              false);
    }
    return keyed(
        pairs.then(new Project(both, false, false), location).then(result, location),
        values.stream().map(value -> value.aggregate().result().toString()).toList(),
        values.stream().map(NamedAggregate::fieldName).toList(),
        perKey ? ownKey : table.keyNames());
  }

  private static boolean standsBesideAggregate(String name, List<NamedAggregate> values) {
    return values.stream()
        .map(NamedAggregate::aggregate)
        .anyMatch(
            value ->
                !value.aggregates().isEmpty() && value.result().traits().names().contains(name));
  }

  /**
   * The named fields; or else the records' own key, their fields named like the table's key, or
   * their first ones.
   */
  private List<String> keyOf(Partner partner, boolean whole) {
    Shape shape = partner.shape;
    int needed = whole ? table.keys() : 1;
    List<String> alike = table.keyNames().stream().takeWhile(shape.names()::contains).toList();
    List<String> key;
    if (!partner.key.isEmpty()) {
      key = FieldChoice.names(FieldChoice.positions(partner.key, shape), shape);
    } else if (shape.key().length >= needed) {
      key = FieldChoice.names(shape.key(), shape);
    } else {
      key = alike.size() >= needed ? alike : shape.names().stream().limit(needed).toList();
    }
    if (key.size() < needed) {
      throw SplException.badArgument("new needs records with the key " + table.keyNames());
    }
    return key.stream().limit(table.keys()).toList();
  }

  private List<NamedAggregate> allFields(Shape partner) {
    return Stream.concat(table.shape().names().stream(), partner.names().stream())
        .distinct()
        .map(
            name ->
                new NamedAggregate(
                    new AggregateExpr(MemberExpr.field(name, context), List.of(), List.of()),
                    FieldName.of(name)))
        .toList();
  }

  /**
   * What {@link Queries#rows} gives. A column may also be of an attached table's rows: {@code
   * name{a,b}} for a table of them, or {@code name.sum(a)} and the like.
   *
   * @param compiler makes a loop expression of text
   */
  public Plan withAttached(
      List<Queries.Choice> columns,
      Queries.Filter filter,
      Narrowing narrowing,
      Queries.Order order,
      Function<String, MemberExpr> compiler) {
    if (columns.stream().allMatch(choice -> nested(choice) == null)) {
      return queries.rows(columns, filter, narrowing, order);
    }
    List<String> attached = new ArrayList<>();
    List<String> stored = new ArrayList<>();
    List<NamedExpr> fields = new ArrayList<>();
    for (Queries.Choice choice : columns) {
      Matcher nested = nested(choice);
      FieldName name = choice.name();
      if (nested == null) {
        String column = queries.available.name(choice.column().requireIn(queries.available));
        stored.add(column);
        fields.add(fieldOf("stored", column, name == null ? column : name.name()));
        continue;
      } else if (!attached.contains(nested.group(1))) {
        attached.add(nested.group(1));
      }
      String rows = "~.attached" + attached.indexOf(nested.group(1)) + ".rows";
      String text =
          nested.group(2) != null
              ? rows + ".new(~." + nested.group(2).strip().replaceAll(",\\s*", ",~.") + ")"
              : "ifn(" + rows + ",[])." + nested.group(3);
      fields.add(
          new NamedExpr(
              compiler.apply(text), name == null ? FieldName.of("_" + (fields.size() + 1)) : name));
    }
    List<String> key = table.keyNames();
    List<Plan> inputs =
        new ArrayList<>(
            List.of(queries.rows(choices(key, stored), filter, narrowing, Queries.Order.KEY)));
    List<MergeJoin.Side> sides = new ArrayList<>(List.of(side("stored", key)));
    for (String name : attached) {
      Grouping owners = new Grouping(NamedExpr.fields(key, context), Grouping.Kind.ADJACENT, false);
      List<NamedExpr> group =
          List.of(new NamedExpr(MemberExpr.member(context), FieldName.of("rows")));
      inputs.add(
          new Queries(queries.target.attach(name, List.of()), location, context)
              .whole(Traits.NONE)
              .then(new GroupTable(owners, group, GroupLayout.USUAL, true), location));
      sides.add(side("attached" + attached.indexOf(name), key));
    }
    return keyed(
        new Plan.Combine(inputs, new MergeJoin(sides, MergeJoin.Kind.LEFT), location)
            .then(new Project(fields, false, false), location),
        columns.stream().map(choice -> choice.column().name()).toList(),
        NamedExpr.names(fields, null),
        key);
  }

  private @Nullable Matcher nested(Queries.Choice choice) {
    Matcher nested = NESTED.matcher(choice.column().name());
    return choice.column().indexIn(queries.available) < 0 && nested.matches() ? nested : null;
  }

  /** Gives the records a key, if all its columns are among the sources of their fields. */
  private Plan keyed(Plan records, List<String> sources, List<String> names, List<String> key) {
    Shape shape = CtxSource.keyed(sources, names, key);
    return shape.hasKey() ? records.then(new PrimaryKeys(shape), location) : records;
  }

  private static List<Queries.Choice> choices(List<String> key, List<String> others) {
    return Stream.concat(key.stream(), others.stream())
        .distinct()
        .map(name -> new Queries.Choice(FieldName.of(name), null))
        .toList();
  }

  private Plan firsts(Plan rows, List<String> key) {
    Grouping runs = Grouping.by(queries.expressions(key), Grouping.Kind.ADJACENT, false);
    return rows.then(new Group(runs, Group.Yield.FIRSTS, false, true), location);
  }

  private MergeJoin.Side side(String name, List<String> key) {
    return new MergeJoin.Side(name, queries.expressions(key));
  }

  private NamedExpr fieldOf(String side, String field, String name) {
    MemberExpr record = MemberExpr.field(side, context);
    Expr value = new Dot(Location.of(side + "." + field), record.expr(), Field.named(field));
    return new NamedExpr(record.with(value), FieldName.of(name));
  }
}
