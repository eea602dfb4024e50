package dev.spar.runtime.library.group;

import static dev.spar.core.function.SplFunction.OnCursor.DELAYED;
import static dev.spar.core.function.SplFunction.OnCursor.IMMEDIATE;
import static dev.spar.core.function.SplFunction.OnCursor.NEW_CURSOR;
import static dev.spar.core.function.SplFunction.Records.PASSES;
import static dev.spar.core.function.SplFunction.Records.REDUCES;

import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.aggregate.AllValues;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.Example;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.group.Align;
import dev.spar.core.group.Distinct;
import dev.spar.core.group.FirstDistinct;
import dev.spar.core.group.Group;
import dev.spar.core.group.GroupLayout;
import dev.spar.core.group.GroupTable;
import dev.spar.core.group.GroupWithinRuns;
import dev.spar.core.group.Grouping;
import dev.spar.core.group.Groups;
import dev.spar.core.group.NamedAggregate;
import dev.spar.core.group.SpillingGroups;
import dev.spar.core.group.Totals;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.step.Composition;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Project;
import dev.spar.core.step.Step;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that put members into groups. */
public final class GroupFunctions {
  /** The aggregates that are also functions of several values. */
  private static final Set<String> OF_ONE_VALUE =
      Set.of("sum", "count", "icount", "avg", "min", "max");

  private GroupFunctions() {}

  /** The options that say how groups are formed. */
  public record Forming(
      @Option(letter = 'o', doc = "Group runs of equal keys, without sorting.") boolean adjacent,
      @Option(letter = 'i', doc = "The key is a condition that starts a group.") boolean marked,
      @Option(letter = 'n', doc = "The key is the group's number.") boolean numbered,
      @Option(letter = 'u', doc = "Leave the groups in order of first appearance.")
          boolean unsorted,
      @Option(letter = '0', doc = "Drop the group whose key is null, or unused numbers.")
          boolean dropsNull) {
    Grouping.Kind kind() {
      if (adjacent || marked) {
        return marked ? Grouping.Kind.MARKED : Grouping.Kind.ADJACENT;
      }
      return numbered
          ? Grouping.Kind.NUMBERED
          : unsorted ? Grouping.Kind.FIRST_SEEN : Grouping.Kind.SORTED;
    }

    Grouping by(List<NamedExpr> keys) {
      return new Grouping(keys, kind(), dropsNull);
    }
  }

  /** The options that say what table is given. */
  public record Table(
      @Option(letter = 'b', doc = "Leave out the key fields.") boolean omitsKeys,
      @Option(letter = 't', doc = "Give an empty table, not null, for empty input.")
          boolean keepsEmpty) {
    GroupLayout layout() {
      return new GroupLayout(omitsKeys, keepsEmpty);
    }
  }

  /** The options of grouping on a cursor, whose groups are always runs. */
  public record Running(
      @Option(letter = 'i', doc = "The key is a condition that starts a group.") boolean marked,
      @Option(letter = '0', doc = "Drop groups whose key is null.") boolean dropsNull) {
    Grouping.Kind kind() {
      return marked ? Grouping.Kind.MARKED : Grouping.Kind.ADJACENT;
    }

    Grouping by(List<NamedExpr> keys) {
      return new Grouping(keys, kind(), dropsNull);
    }
  }

  @SplFunction(
      form = "A.groups(value:name, ...; aggregate:name, ...; size)",
      doc =
          "A table with a record for each distinct key: the keys, then aggregates of its members. The size is only a hint.",
      hints = "hmz",
      cursor = IMMEDIATE,
      records = PASSES)
  @Example(spl = "[3,1,3].groups(~:x;count(1):n)", gives = "[{x:1, n:1}, {x:3, n:2}]")
  public static Step groups(
      List<NamedExpr> keys,
      List<NamedAggregate> values,
      @Nullable Object size,
      Forming forming,
      Table table) {
    return new Groups(forming.by(keys), unmistakable(values), table.layout());
  }

  @SplFunction(
      form = "A.groups(value:name, ...; aggregate:name, ...)",
      when = "e",
      doc = "Just the value of one aggregate, such as maxp, for each group.",
      cursor = IMMEDIATE,
      records = PASSES)
  @Example(spl = "to(5).groups@e(~%2;maxp(~))", gives = "[4, 5]")
  public static Step groupsOfOneValue(
      List<NamedExpr> keys, List<NamedAggregate> values, Forming forming, Context context) {
    if (values.size() != 1) {
      throw SplException.badArgument("groups@e takes one aggregate");
    }
    return new Composition(
        new Groups(forming.by(keys), unmistakable(values), new GroupLayout(true, false)),
        new Evaluate(MemberExpr.field(values.get(0).fieldName(), context)));
  }

  @SplFunction(
      form = "cs.groupx(value:name, ...; aggregate:name, ...; size)",
      doc =
          "A cursor over what groups would give, using temporary files if the groups do not fit in memory. A value of ~ is the group's members. The size is only a hint.",
      hints = "num",
      cursor = NEW_CURSOR,
      records = PASSES)
  @Example(
      spl = "[3,1,3].cursor().groupx(~:x;count(1):n).fetch()",
      gives = "[{x:1, n:1}, {x:3, n:2}]")
  public static Step groupx(
      List<NamedExpr> keys,
      List<NamedAggregate> values,
      @Nullable Object size,
      @Option(letter = '0', doc = "Drop the group whose key is null.") boolean dropsNull,
      Table table) {
    List<NamedAggregate> fields = new ArrayList<>();
    for (NamedAggregate value : unmistakable(values)) {
      MemberExpr written = value.aggregate().result();
      fields.add(
          written.isMember()
              ? new NamedAggregate(
                  AggregateExpr.standingFor(new AllValues(written), written), value.name())
              : value);
    }
    Grouping by = new Grouping(keys, Grouping.Kind.SORTED, dropsNull);
    return new SpillingGroups(new Groups(by, fields, table.layout()));
  }

  @SplFunction(
      form = "cs.groupx(value:name, ...; aggregate:name, ...; part)",
      when = "g",
      doc = "Groups the members of each value of part separately, in the order of those values.",
      cursor = NEW_CURSOR,
      records = PASSES)
  @Example(
      spl = "to(4).cursor().groupx@g(~%2:odd;sum(~):x;~>2).fetch().(x)",
      gives = "[2, 1, 4, 3]")
  public static Step groupxInParts(
      List<NamedExpr> keys,
      List<NamedAggregate> values,
      @Nullable MemberExpr part,
      Table table,
      Context context) {
    if (part == null) {
      return groupx(keys, values, null, false, table);
    }
    List<NamedExpr> all = new ArrayList<>(List.of(new NamedExpr(part, FieldName.of("#part"))));
    all.addAll(keys);
    List<String> kept = NamedExpr.names(table.omitsKeys ? List.of() : keys, null);
    values.forEach(value -> kept.add(value.fieldName()));
    return new Composition(
        groupx(all, values, null, false, table),
        new Project(NamedExpr.fields(kept, context), false, false));
  }

  @SplFunction(
      form = "cs.total(aggregate:name, ...)",
      doc = "Aggregates over all the members: one value, or a sequence of several.",
      hints = "m",
      cursor = IMMEDIATE,
      records = PASSES)
  @Example(spl = "[1,2,3].cursor().total(sum(~),max(~))", gives = "[6, 3]")
  public static Step total(List<NamedAggregate> values) {
    if (values.isEmpty()) {
      throw SplException.badArgument("total needs an aggregate, such as sum(x)");
    }
    return new Totals(unmistakable(values));
  }

  @SplFunction(
      form = "A.group(keys, ...)",
      doc = "A sequence of the members for each distinct key, in order of the keys.",
      unless = "s",
      hints = "hm",
      records = PASSES)
  @Example(spl = "to(5).group(~%2)", gives = "[[2, 4], [1, 3, 5]]")
  @Example(spl = "[5,0,6,0].group@i(~==0)", gives = "[[5], [0, 6], [0]]")
  public static Step group(
      List<MemberExpr> keys,
      Forming forming,
      @Option(letter = '1', doc = "Give the first member of each group; not with @i.")
          boolean firsts,
      @Option(letter = 'p', doc = "Give positions in place of members.") boolean positions,
      Context context) {
    Grouping by = Grouping.by(orMember(keys, context), forming.kind(), forming.dropsNull);
    Group.Yield yields = firsts && !forming.marked ? Group.Yield.FIRSTS : Group.Yield.GROUPS;
    return new Group(by, yields, positions, false);
  }

  @SplFunction(
      form = "A.group(value:name, ...; value:name, ...)",
      doc = "A table with a record for each group: its keys, then values in which ~ is the group.",
      unless = "s",
      hints = "hm",
      records = PASSES)
  @Example(
      spl = "to(5).group(~%2:odd;~.sum():total)",
      gives = "[{odd:0, total:6}, {odd:1, total:9}]")
  public static Step groupTable(
      List<NamedExpr> keys, List<NamedExpr> values, Forming forming, Table table) {
    return new GroupTable(forming.by(keys), values, table.layout(), false);
  }

  @SplFunction(
      form = "A.group(value:name, ...; aggregate:name, ...)",
      when = "s",
      doc = "The same as groups. With keys alone, the groups end to end.",
      hints = "hm",
      records = PASSES)
  @Example(
      spl = "to(5).group@s(~%2:odd;sum(~):total)",
      gives = "[{odd:0, total:6}, {odd:1, total:9}]")
  public static Step groupSummary(
      List<NamedExpr> keys,
      List<NamedAggregate> values,
      Forming forming,
      Table table,
      @Option(letter = 'p', doc = "Give positions in place of members.") boolean positions,
      Context context) {
    if (values.isEmpty() && keys.stream().allMatch(key -> key.name() == null)) {
      Grouping by =
          Grouping.by(orMember(NamedExpr.values(keys), context), forming.kind(), forming.dropsNull);
      return new Group(by, Group.Yield.MEMBERS, positions, false);
    }
    return new Groups(forming.by(keys), unmistakable(values), table.layout());
  }

  @SplFunction(
      form = "cs.group(keys, ...)",
      doc = "Each run of members with equal keys, as a sequence.",
      unless = "s",
      hints = "ov",
      cursor = DELAYED,
      records = PASSES)
  @Example(spl = "[1,1,2,1].cursor().group(~).fetch()", gives = "[[1, 1], [2], [1]]")
  public static Step groupOnCursor(
      List<MemberExpr> keys,
      Running running,
      @Option(letter = '1', doc = "Give the first member of each group.") boolean firsts,
      Context context) {
    Grouping by = Grouping.by(orMember(keys, context), running.kind(), running.dropsNull);
    return new Group(by, firsts ? Group.Yield.FIRSTS : Group.Yield.GROUPS, false, true);
  }

  @SplFunction(
      form = "cs.group(value:name, ...; value:name, ...)",
      doc = "A record for each run of equal keys: the keys, then values in which ~ is the run.",
      unless = "s",
      hints = "o",
      cursor = DELAYED,
      records = PASSES)
  @Example(
      spl = "[1,1,2].cursor().group(~:x;~.len():n).fetch()",
      gives = "[{x:1, n:2}, {x:2, n:1}]")
  public static Step groupTableOnCursor(
      List<NamedExpr> keys, List<NamedExpr> values, Running running, Table table) {
    requireWholeGroups(values);
    return new GroupTable(running.by(keys), values, table.layout(), true);
  }

  private static void requireWholeGroups(List<NamedExpr> values) {
    for (MemberExpr value : NamedExpr.values(values)) {
      if (value.expr() instanceof Hideable call
          && List.of("sum", "avg", "min", "max", "count").contains(call.variable().name())
          && !value.traits().has(Traits.Flag.MEMBER)) {
        throw SplException.badArgument(value + " would see only the first member of each group")
            .hint("Write ~." + value + ", or use group@s.");
      }
    }
  }

  @SplFunction(
      form = "cs.group(value:name, ...; aggregate:name, ...)",
      when = "s",
      doc = "A record of aggregates for each run of equal keys. The runs are not held.",
      hints = "o",
      cursor = DELAYED,
      records = PASSES)
  @Example(
      spl = "[1,1,2].cursor().group@s(~:x;count(1):n).fetch()",
      gives = "[{x:1, n:2}, {x:2, n:1}]")
  public static Step groupSummaryOnCursor(
      List<NamedExpr> keys, List<NamedAggregate> values, Running running, Table table) {
    return new Groups(running.by(keys), unmistakable(values), table.layout());
  }

  @SplFunction(
      form = "cs.group(value:name, ...; value:name, ...; value:name, ...)",
      when = "q",
      unless = "s",
      doc =
          "Within each run of the first keys, groups and sorts by the second; then a record of values for each group, if there are any.",
      cursor = DELAYED,
      records = PASSES)
  @Example(
      spl = "[2,1,2,13].cursor().group@q(~\\10:tens;~:x;~.len():n).fetch().(n)",
      gives = "[1, 2, 1]")
  public static Step groupWithinRuns(
      List<NamedExpr> outer, List<NamedExpr> inner, List<NamedExpr> values, Table table) {
    requireWholeGroups(values);
    return new GroupWithinRuns(
        outer, inner, values.isEmpty() ? null : values, Group.Yield.GROUPS, table.layout());
  }

  @SplFunction(
      form = "cs.group(value:name, ...; value:name, ...; aggregate:name, ...)",
      when = "qs",
      doc =
          "Sorts each run of the first keys by the second. With aggregates, a record for each group of members that share both.",
      cursor = DELAYED,
      records = PASSES)
  @Example(spl = "[2,1,13,12].cursor().group@qs(~\\10;~).fetch()", gives = "[1, 2, 12, 13]")
  public static Step groupToSortRuns(
      List<NamedExpr> outer, List<NamedExpr> inner, List<NamedAggregate> values, Table table) {
    Step sorted = new GroupWithinRuns(outer, inner, null, Group.Yield.MEMBERS, table.layout());
    List<NamedExpr> keys = Stream.concat(outer.stream(), inner.stream()).toList();
    Grouping by = new Grouping(keys, Grouping.Kind.ADJACENT, false);
    return values.isEmpty()
        ? sorted
        : new Composition(sorted, new Groups(by, unmistakable(values), table.layout()));
  }

  @SplFunction(
      form = "A.id(values, ...; limit)",
      doc =
          "The distinct values in ascending order; with a limit, only the first so many met. Several expressions give a sequence each, unsorted.",
      hints = "hnbm",
      cursor = IMMEDIATE,
      records = REDUCES)
  @Example(spl = "[3,1,3,2].id()", gives = "[1, 2, 3]")
  public static Step id(
      List<MemberExpr> values,
      @Nullable Integer limit,
      @Option(letter = 'o', doc = "Drop only a value that equals the one before it.")
          boolean adjacent,
      @Option(letter = 'u', doc = "Leave them in order of first appearance.") boolean unsorted,
      @Option(letter = '0', doc = "Leave out null.") boolean dropsNull,
      Context context) {
    List<MemberExpr> wanted = orMember(values, context);
    if (limit != null || wanted.size() > 1) {
      int most = limit == null ? Integer.MAX_VALUE : limit;
      return new FirstDistinct(wanted, most, !unsorted && !adjacent, dropsNull);
    }
    Grouping.Kind kind = new Forming(adjacent, false, false, unsorted, dropsNull).kind();
    return new Distinct(Grouping.by(wanted, kind, dropsNull));
  }

  /** The options of {@code align}. */
  public record Aligning(
      @Option(letter = 'a', doc = "Give all the matches of each target.") boolean all,
      @Option(letter = 'n', doc = "Likewise, with a last group of the unmatched.") boolean withRest,
      @Option(letter = 's', doc = "Give all the members: in target order, then the unmatched.")
          boolean sorts,
      @Option(letter = 'p', doc = "Give positions in place of members.") boolean positions,
      @Option(letter = 'r', doc = "The value is a sequence of targets, each to be joined.")
          boolean many) {}

  @SplFunction(
      form = "A.align(targets:key, value)",
      doc =
          "For each target, the first member whose value equals the target's key, or null. A number stands for the targets from 1 to it.",
      hints = "bom",
      records = PASSES)
  @Example(spl = "[\"b\",\"a\"].align([\"a\",\"x\",\"b\"])", gives = "[\"a\", null, \"b\"]")
  @Example(spl = "[3,1,3].align@a(3)", gives = "[[1], [], [3, 3]]")
  public static Step align(
      @Nullable Object targets, MemberExpr key, MemberExpr value, Aligning options) {
    Column keys = null;
    int count;
    if (targets instanceof Seq members) {
      keys = key.values(members);
      count = members.size();
    } else if (targets instanceof Number number) {
      count = (int) Math.max(0, number.doubleValue());
    } else {
      throw SplException.typeMismatch(
          "align needs a sequence of targets or their number, not " + Values.describe(targets));
    }
    boolean grouped = options.all || options.withRest || options.many;
    Group.Yield yields =
        options.sorts ? Group.Yield.MEMBERS : grouped ? Group.Yield.GROUPS : Group.Yield.FIRSTS;
    boolean keepsRest = options.withRest || options.sorts;
    return new Align(value, keys, count, yields, keepsRest, options.positions, options.many);
  }

  static List<MemberExpr> orMember(List<MemberExpr> values, Context context) {
    return values.isEmpty() ? List.of(MemberExpr.member(context)) : values;
  }

  /**
   * Refuses a value such as {@code icount(x,y)}, which would only read the group's first member.
   */
  private static List<NamedAggregate> unmistakable(List<NamedAggregate> values) {
    for (NamedAggregate value : values) {
      if (value.aggregate().aggregates().isEmpty()
          && value.aggregate().result().expr() instanceof FunctionCall call
          && OF_ONE_VALUE.contains(call.invocation().name())) {
        throw SplException.badArgument(
                call.invocation().name() + " takes one value as an aggregate")
            .hint("Combine the values first, as in sum(x+y) or icount([x,y]).")
            .at(call.location());
      }
    }
    return values;
  }
}
