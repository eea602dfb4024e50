package dev.spar.core.correlate;

import dev.spar.core.aggregate.Aggregate;
import dev.spar.core.aggregate.Avg;
import dev.spar.core.aggregate.Count;
import dev.spar.core.aggregate.ExtremeMember;
import dev.spar.core.aggregate.Max;
import dev.spar.core.aggregate.Min;
import dev.spar.core.aggregate.Sum;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.PicksMember;
import dev.spar.core.function.Shortcut;
import dev.spar.core.group.Length;
import dev.spar.core.group.Total;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.plan.Plans;
import dev.spar.core.search.BulkSearch;
import dev.spar.core.search.IndexRange;
import dev.spar.core.search.IndexedSearch;
import dev.spar.core.search.KeyTotals;
import dev.spar.core.search.RangeSummary;
import dev.spar.core.search.Search;
import dev.spar.core.step.FirstMatch;
import dev.spar.core.step.Segments;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A call that ends a run of {@code select}s on a table, or that has a condition of its own as
 * {@code count} does. All the conditions make one {@link IndexedSearch}, and an aggregate of the
 * matches comes from the index where it can.
 */
final class SearchChain {
  private static final Set<String> ENDINGS =
      Set.of("select", "count", "len", "sum", "avg", "min", "max", "maxp", "minp");

  private final MemberCall call;
  private final Invocation form;

  /** The selects before the call, the first of which is on the table. */
  private final List<MemberCall> selects;

  /**
   * Whether it wants the position of the first match. One by one, the function itself finds that.
   */
  private final boolean findsPosition;

  private boolean stopsAtFirst;

  private SearchChain(MemberCall call, Invocation form, List<MemberCall> selects) {
    this.call = call;
    this.form = form;
    this.selects = selects;
    findsPosition = findsPosition(form);
  }

  /** Null if the call is no such thing. */
  static @Nullable SearchChain of(MemberCall call) {
    Invocation form = Objects.requireNonNull(call.formOnSequence());
    if (findsPosition(form)) {
      return new SearchChain(call, form, List.of());
    } else if (!(form.makesStep() ? ENDINGS.contains(form.name()) : endOf(form) != 0)) {
      return null;
    }
    boolean filters = form.name().equals("select") || form.name().equals("count");
    List<MemberCall> selects = new ArrayList<>();
    // A position counts within what the select before gives, so that must be made.
    for (MemberCall later = call;
        later.receiver() instanceof MemberCall earlier
            && isSelect(earlier)
            && !((later != call || filters) && readsPlaces(later));
        later = earlier) {
      selects.add(0, earlier);
    }
    boolean sumsChoice =
        form.name().equals("sum")
            && form.loopOperands().stream().anyMatch(Choice.class::isInstance);
    return filters || sumsChoice || !selects.isEmpty()
        ? new SearchChain(call, form, selects)
        : null;
  }

  /** Whether it is a plain {@code pselect(condition)}. */
  private static boolean findsPosition(Invocation form) {
    return form.name().equals("pselect")
        && form.operands().isEmpty()
        && form.arguments().get(0) instanceof Argument.Loop
        && form.arguments().get(form.arguments().size() - 1) instanceof Argument.Fixed options
        && options.fixed() instanceof PositionOptions how
        && how.arePlain();
  }

  /** 1 for {@code m(1)}, -1 for {@code m(-1)}, and else 0. */
  private static int endOf(Invocation form) {
    return form.method().isAnnotationPresent(PicksMember.class)
            && !form.arguments().contains(new Argument.Fixed(true))
            && form.operands().get(0) instanceof Constant constant
            && constant.value() instanceof Integer position
            && Math.abs(position) == 1
        ? position
        : 0;
  }

  private static boolean isSelect(MemberCall call) {
    Invocation form = call.formOnSequence();
    return form != null
        && form.makesStep()
        && form.name().equals("select")
        && form.declaration().when().isEmpty();
  }

  private static boolean readsPlaces(MemberCall call) {
    return call.loopOperands().stream().anyMatch(IndexedSearch::readsPlaces);
  }

  /** Lets it leave out all but the first of the members that it gives. */
  void stopAtFirst() {
    stopsAtFirst = true;
  }

  private MemberCall first() {
    return selects.isEmpty() ? call : selects.get(0);
  }

  /** What is done with the matches. */
  private enum Ending {
    ALL,
    COUNT,
    FIRST,
    LAST,
    /** An aggregate that takes them as its members. */
    TOTAL,
    /** {@code sum(if(condition,x))}, whose condition is the search's. */
    SUM_OF_CHOICE
  }

  /** The chain's arguments at one call. */
  private record Query(List<MemberExpr> conditions, Ending ending, @Nullable Total total) {}

  private @Nullable Query query(Context context) {
    List<MemberExpr> conditions = new ArrayList<>(selects.size() + 1);
    for (MemberCall select : selects) {
      if (!(Objects.requireNonNull(select.formOnSequence()).invoke(null, context)
          instanceof Select step)) {
        return null;
      }
      conditions.add(step.condition());
    }
    Object step = form.makesStep() ? form.invoke(null, context) : null;
    Total total = step instanceof Total each ? each : null;
    Ending ending;
    if (findsPosition) {
      conditions.add(((Argument.Loop) form.arguments().get(0)).site().in(context));
      ending = Ending.FIRST;
    } else if (!form.makesStep()) {
      ending = endOf(form) > 0 ? Ending.FIRST : Ending.LAST;
    } else if (step instanceof Length) {
      ending = Ending.COUNT;
    } else if (step instanceof Select || step instanceof FirstMatch) {
      conditions.addAll(((Step) step).expressions());
      ending = step instanceof Select ? Ending.ALL : Ending.FIRST;
    } else if (total != null && total.aggregate() instanceof Count count) {
      conditions.add(count.value());
      ending = Ending.COUNT;
    } else if (total != null && !selects.isEmpty()) {
      ending = Ending.TOTAL;
    } else if (total != null
        && total.aggregate() instanceof Sum sum
        && addsNothingElse(sum.value().expr())) {
      conditions.add(sum.value().with(((Choice) sum.value().expr()).branches().get(0).test()));
      ending = Ending.SUM_OF_CHOICE;
    } else {
      return null;
    }
    return new Query(conditions, ending, total);
  }

  private static boolean addsNothingElse(Expr value) {
    return value instanceof Choice choice
        && choice.subject() == null
        && choice.branches().size() == 1
        && !value.traits().isSequential()
        && choice.otherwise() instanceof Constant other
        && (other.value() == null
            || (other.value() instanceof Number zero && zero.doubleValue() == 0));
  }

  /** The call's value, or {@link Shortcut#NONE} if it must be made as written. */
  @Nullable Object value(Context context) {
    Seq table;
    Query query;
    try {
      if (findsPosition
          || !(RepeatedCall.receiverAtHand(first(), context) instanceof Seq members)
          || !IndexedSearch.mayPay(members, context)) {
        return Shortcut.NONE;
      }
      table = members.snapshot();
      query = query(context);
    } catch (SplException failure) {
      IndexedSearch.rethrowIfCancelled(failure);
      return Shortcut.NONE;
    }
    try {
      return query == null ? Shortcut.NONE : value(table, query, context);
    } catch (SplException e) {
      throw e.at(call.call());
    }
  }

  private @Nullable Object value(Seq table, Query query, Context context) {
    MemberExpr condition = query.conditions.get(0);
    if (query.ending == Ending.FIRST && selects.isEmpty()) {
      // Its scan may stop early, and so must count its own cost.
      return member(table, new Search(table, IndexRange.of(table), condition).matches(false, 1));
    }
    IndexedSearch search = IndexedSearch.of(condition.enter(table), query.conditions);
    if (search == null) {
      return Shortcut.NONE;
    } else if (!search.probe()) {
      search.charge(table.size());
      return Shortcut.NONE;
    }
    IndexRange found = search.found();
    int count = found.to() - found.from();
    if (search.isExact() && query.ending == Ending.COUNT) {
      return count;
    } else if (search.isExact()
        && query.ending == Ending.TOTAL
        && count > Thresholds.WALKED_MATCHES) {
      RangeSummary summary = summary(query, search, count);
      if (summary != null) {
        Object result = summary.of(found.from(), found.to());
        return result != null && givesMember(query) ? table.get((Integer) result) : result;
      }
    }
    IndexRange run = query.ending == Ending.ALL ? search.asRun() : null;
    if (run != null) {
      return table.slice(run.from(), run.to());
    }
    boolean one =
        query.ending == Ending.FIRST
            || query.ending == Ending.LAST
            || (query.ending == Ending.ALL && stopsAtFirst);
    int[] matches = search.matches(query.ending == Ending.LAST, one ? 1 : Search.ALL);
    if (matches == null) {
      return Shortcut.NONE;
    }
    return switch (query.ending) {
      case ALL -> table.gather(matches);
      case COUNT -> matches.length;
      case FIRST, LAST -> member(table, matches);
      case TOTAL ->
          Plans.apply(
              table.gather(matches), Objects.requireNonNull(query.total), call.call(), context);
      case SUM_OF_CHOICE -> sumOfChoice(table, matches, Objects.requireNonNull(query.total));
    };
  }

  private static @Nullable Object member(Seq table, int[] matches) {
    return matches.length == 0 ? null : table.get(matches[0]);
  }

  private static @Nullable Object sumOfChoice(Seq table, int[] matches, Total total) {
    MemberExpr whole = total.expressions().get(0);
    Choice choice = (Choice) whole.expr();
    Context loop = whole.enter(table);
    ColumnBuilder terms = new ColumnBuilder(matches.length + 1);
    for (int match : matches) {
      loop.job().checkCancelled();
      terms.add(choice.branches().get(0).result().eval(loop.moveTo(match)));
    }
    if (matches.length < table.size()) {
      terms.add(choice.otherwise().eval(loop)); // A zero decides the type of an empty sum.
    }
    return Sum.of(terms.build());
  }

  private static boolean givesMember(Query query) {
    return query.ending != Ending.TOTAL
        || Objects.requireNonNull(query.total).aggregate() instanceof ExtremeMember;
  }

  /**
   * Gives the ending's value for a range of an exact search's rows, or the member's index if it
   * {@linkplain #givesMember gives one}; null if the rows must be read.
   */
  private static @Nullable RangeSummary summary(Query query, IndexedSearch search, long rows) {
    if (query.ending == Ending.FIRST || query.ending == Ending.LAST) {
      return search.ends(query.ending == Ending.LAST, rows);
    }
    Aggregate aggregate =
        query.ending == Ending.TOTAL ? Objects.requireNonNull(query.total).aggregate() : null;
    RangeSummary.Kind kind;
    if (aggregate instanceof Sum || aggregate instanceof Avg) {
      kind = aggregate instanceof Sum ? RangeSummary.Kind.SUM : RangeSummary.Kind.MEAN;
    } else if (aggregate instanceof Max || (aggregate instanceof Min min && !min.nullWins())) {
      kind = aggregate instanceof Max ? RangeSummary.Kind.GREATEST : RangeSummary.Kind.LEAST;
    } else if (aggregate instanceof ExtremeMember best
        && !(best.all() || best.backwards() || best.nullWins())) {
      kind = best.greatest() ? RangeSummary.Kind.FIRST_GREATEST : RangeSummary.Kind.FIRST_LEAST;
    } else {
      return null;
    }
    return search.summary(kind, aggregate.arguments().get(0), rows);
  }

  /** The table, and the wanted values of {@code select(x:v)}. */
  List<Expr> sharedParts() {
    List<Expr> parts = new ArrayList<>(List.of(first().receiver()));
    parts.addAll(form.operands());
    selects.forEach(
        select -> parts.addAll(Objects.requireNonNull(select.formOnSequence()).operands()));
    return parts;
  }

  /** See {@link Shortcut#values}. */
  @Nullable Column values(Context loop, int from, int to) {
    if (!(first().receiver().eval(loop.moveTo(from)) instanceof Seq members)
        || !IndexedSearch.mayPay(members, loop)) {
      return null;
    }
    Seq table = members.snapshot();
    if (!findsPosition) {
      return values(table, loop, from, to);
    }
    // The records of a whole table tell their own positions.
    Column firsts =
        table.column() instanceof CodedColumn rows && rows.isWholePool() && rows.store() != null
            ? values(table, loop, from, to)
            : null;
    if (!(firsts instanceof CodedColumn found)) {
      return null;
    }
    ColumnBuilder positions = new ColumnBuilder(found.size());
    for (int i = 0; i < found.size(); i++) {
      positions.addWord(found.isNull(i) ? Type.NULL : Type.INT, found.code(i) + 1L);
    }
    return positions.build();
  }

  private @Nullable Column values(Seq table, Context loop, int from, int to) {
    Query query = query(loop);
    IndexedSearch search =
        query == null || query.ending == Ending.SUM_OF_CHOICE
            ? null
            : IndexedSearch.of(query.conditions.get(0).enter(table), query.conditions);
    BulkSearch each = search == null ? null : BulkSearch.of(search, from, to);
    if (query == null || search == null || each == null) {
      return null;
    }
    Column direct = byKey(query, each, table, loop);
    if (direct != null) {
      return direct;
    }
    int[] starts = new int[to - from];
    int[] ends = new int[to - from];
    each.ranges(starts, ends);
    long rows = 0;
    for (int i = 0; i < starts.length; i++) {
      rows += ends[i] - starts[i];
    }
    boolean few = rows <= (long) Thresholds.WALKED_MATCHES * starts.length;
    if (search.isExact() && query.ending == Ending.COUNT) {
      Arrays.setAll(ends, i -> ends[i] - starts[i]);
      return WordColumn.ofInts(ends, 0);
    }
    RangeSummary summary =
        search.isExact() && !(few && query.ending == Ending.TOTAL)
            ? summary(query, search, rows)
            : null;
    if (summary != null) {
      return givesMember(query)
          ? table.column().gather(summary.indexesOfEach(starts, ends))
          : summary.ofEach(starts, ends);
    }
    if (!(few || rows <= Math.min(table.size(), Thresholds.BATCH_MATCHES))
        || !each.needsOnlyRowsFound()) {
      return null;
    } else if (query.ending == Ending.ALL || rows <= Thresholds.BATCH_ROWS) {
      return ofLists(query, each, table, loop, from, starts, ends);
    }
    // A batch of matches at a time, so that what is made of them stays in the cache.
    List<Column> parts = new ArrayList<>();
    for (int first = 0, end = 0; first < starts.length; first = end) {
      for (long some = 0; end < starts.length && some < Thresholds.BATCH_ROWS; end++) {
        some += ends[end] - starts[end];
      }
      int[] someStarts = Arrays.copyOfRange(starts, first, end);
      int[] someEnds = Arrays.copyOfRange(ends, first, end);
      Column part = ofLists(query, each, table, loop, from + first, someStarts, someEnds);
      if (part == null) {
        return null;
      }
      parts.add(part);
    }
    return Columns.concat(parts);
  }

  /** The values of searches that their keys alone answer; else null. */
  private @Nullable Column byKey(Query query, BulkSearch search, Seq table, Context loop) {
    if (query.ending == Ending.FIRST || query.ending == Ending.LAST) {
      int[] matches = search.onlyMatches();
      return matches == null ? null : table.column().gatherShared(matches);
    } else if (givesMember(query)) {
      return null;
    }
    KeyTotals kept =
        loop.owner() instanceof Execution run
            ? (KeyTotals) run.kept(this, KeyTotals::new)
            : new KeyTotals();
    return search.totals(Objects.requireNonNull(query.total).aggregate(), kept);
  }

  /**
   * Hands the rows that were found for each member to the steps that work on many groups at once.
   */
  private static @Nullable Column ofLists(
      Query query, BulkSearch search, Seq table, Context loop, int from, int[] starts, int[] ends) {
    int[] offsets = new int[starts.length + 1];
    Column items = table.column().gatherShared(search.rowsOf(starts, ends, offsets));
    Segments groups =
        segments(CodedColumn.allOf(new Lists(items, offsets).ownedBy(loop.owner())), loop, from);
    for (int i = 0; !search.isExact() && i < query.conditions.size(); i++) {
      groups = segments(new Select(query.conditions.get(i)).applyToEach(groups), loop, from);
    }
    int[] bounds = groups.offsets();
    int[] each = new int[starts.length];
    switch (query.ending) {
      case ALL -> {
        return groups.receivers();
      }
      case TOTAL -> {
        Total total = Objects.requireNonNull(query.total);
        return groups.items().size() > 0 || total.aggregate().ofNothing() != null
            ? total.applyToEach(groups)
            : Column.nulls(each.length);
      }
      case COUNT -> {
        Arrays.setAll(each, i -> bounds[i + 1] - bounds[i]);
        return WordColumn.ofInts(each, 0);
      }
      default -> {
        boolean last = query.ending == Ending.LAST;
        Arrays.setAll(
            each, i -> bounds[i] == bounds[i + 1] ? -1 : last ? bounds[i + 1] - 1 : bounds[i]);
        return groups.items().gather(each);
      }
    }
  }

  private static Segments segments(Column lists, Context loop, int from) {
    return new Segments(
        loop, from, lists, Objects.requireNonNull(Lists.behind(lists)), new Execution(loop.job()));
  }
}
