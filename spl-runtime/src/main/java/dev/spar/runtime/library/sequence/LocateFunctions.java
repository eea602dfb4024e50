package dev.spar.runtime.library.sequence;

import static dev.spar.core.function.SplFunction.Records.PASSES;
import static dev.spar.core.function.SplFunction.Records.REDUCES;

import dev.spar.core.correlate.PositionOptions;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.function.TestsMembership;
import dev.spar.core.key.Codes;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.search.Bands;
import dev.spar.core.search.IndexRange;
import dev.spar.core.search.Lookups;
import dev.spar.core.search.Scans;
import dev.spar.core.search.Search;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that say where, or whether, something is in a sequence. */
public final class LocateFunctions {
  private LocateFunctions() {}

  /** The options of {@code pselect} and {@code pos}. */
  public record How(
      @Option(letter = 'a', doc = "Give all the positions.") boolean all,
      @Option(letter = 'z', doc = "Scan backwards.") boolean backwards,
      @Option(letter = '0', doc = "Give 0 if there is none.") boolean orZero,
      @Option(letter = 'n', doc = "Give the length plus 1 if there is none.") boolean orEnd,
      @Option(letter = 'b', doc = "The members are sorted: bisect.") boolean sorted,
      @Option(letter = 's', doc = "Bisect; if there is none, give minus where it would be.")
          boolean orGap)
      implements PositionOptions {
    @Override
    public boolean arePlain() {
      return !(all || backwards || orZero || orEnd || bisects());
    }

    boolean bisects() {
      return sorted || orGap;
    }

    @Nullable Object answer(Search search) {
      int[] found = search.matches(backwards, all ? Search.ALL : 1);
      return found.length == 0 && orGap && !all
          ? (Object) (-search.stretch().from() - 1)
          : answer(found, search.members());
    }

    @Nullable Object answer(int[] found, Seq members) {
      return all ? Positions.of(found) : answer(found.length == 0 ? -1 : found[0], members);
    }

    @Nullable Object answer(int found, Seq members) {
      if (found >= 0 || orZero) {
        return found + 1;
      }
      return orEnd ? (Object) (members.size() + 1) : null;
    }
  }

  @SplFunction(
      form = "A.pselect(condition, start)",
      doc = "The position of the first member, from start on, for which the condition is true.",
      records = REDUCES)
  @Example(spl = "[5,2,8,9].pselect(~>5)", gives = "3")
  public static @Nullable Object pselect(
      Seq members, @Nullable MemberExpr condition, @Nullable Integer start, How how) {
    Search search = new Search(members, from(start, members, how.backwards), condition);
    if (condition == null) {
      return Positions.of(search.matches(how.backwards, Search.ALL));
    }
    return how.answer(how.bisects() ? search.bisected() : search);
  }

  /** {@code x:v} or, at the end of the list, a position to start from. */
  public record Item(Expr value, @Nullable Expr wanted) {}

  @SplFunction(
      form = "A.pselect(value:wanted, ...)",
      doc =
          "The position of the first member for which every value equals the wanted one. A last"
              + " argument without a colon is the position to start from.",
      records = REDUCES)
  @Example(spl = "[1,2,3,4].pselect(~%2:0,3)", gives = "4")
  public static @Nullable Object pselectEqual(
      Seq members, List<Item> items, How how, Context context) {
    List<SelectFunctions.Pair> pairs = new ArrayList<>();
    Integer start = null;
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      if (item.wanted != null) {
        pairs.add(new SelectFunctions.Pair(new LoopSite(item.value).in(context), item.wanted));
      } else if (i > 0 && i == items.size() - 1) {
        start = Positions.number(item.value.eval(context));
      } else {
        throw SplException.badArgument("pselect takes one condition, or pairs written x:v");
      }
    }
    IndexRange within = from(start, members, how.backwards);
    return how.answer(SelectFunctions.search(members, within, pairs, how.bisects(), context));
  }

  /** What a scan covers that begins at a position; nothing if that is past the end. */
  private static IndexRange from(@Nullable Integer start, Seq members, boolean backwards) {
    int size = members.size();
    if (start == null) {
      return new IndexRange(0, size);
    }
    if (start < 1) {
      throw SplException.outOfRange(start, size);
    }
    if (start > size) {
      return new IndexRange(size, size);
    }
    return backwards ? new IndexRange(0, start) : new IndexRange(start - 1, size);
  }

  /** Likewise, but the position must exist. */
  private static IndexRange fromMember(@Nullable Integer start, Seq members, boolean backwards) {
    if (start != null && start > members.size()) {
      throw SplException.outOfRange(start, members.size());
    }
    return from(start, members, backwards);
  }

  @SplFunction(
      form = "A.pos(value, start)",
      doc =
          "The position of the first member, from start on, that equals the value. For a sequence,"
              + " the position of each of its members, or null if any is missing.")
  @Example(spl = "[5,6,7].pos(6)", gives = "2")
  @Example(spl = "[5,6,7].pos([7,5])", gives = "[3, 1]")
  public static @Nullable Object pos(
      Seq members,
      @Nullable Object value,
      @Nullable Integer start,
      How how,
      @Option(letter = 'p', doc = "A sequence is one value to look for.") boolean whole,
      @Option(letter = 'i', doc = "Look for each member after the one before.") boolean inOrder,
      @Option(letter = 'c', doc = "Give where the sequence occurs as a run.") boolean asRun) {
    if (value instanceof Seq several && !whole) {
      int from = fromMember(start, members, false).from();
      if (several.isEmpty() || several.size() > members.size()) {
        return null;
      }
      if (!asRun) {
        return positionsOfEach(members, several, from, how.bisects(), inOrder);
      }
      int found = Scans.run(members.column(), several.column(), from);
      return found < 0 ? null : (Object) (found + 1);
    }
    if (start == null && !how.bisects() && !how.all) {
      return how.answer(
          how.backwards ? Lookups.last(members, value) : Lookups.first(members, value), members);
    }
    IndexRange within = fromMember(start, members, how.backwards);
    if (how.bisects()) {
      return how.answer(new Search(members, within.holding(members, value), null));
    }
    Column column = members.column();
    if (how.all) {
      int[] found =
          start == null
              ? Lookups.all(members, value)
              : Scans.all(column, value, within.from(), within.to());
      return Positions.of(how.backwards ? Search.reversed(found) : found);
    }
    return how.answer(
        how.backwards
            ? Scans.last(column, value, within.from(), within.to())
            : Scans.first(column, value, within.from(), within.to()),
        members);
  }

  private static @Nullable Seq positionsOfEach(
      Seq members, Seq values, int start, boolean sorted, boolean inOrder) {
    int[] found = new int[values.size()];
    for (int i = 0, from = start; i < found.length; i++) {
      found[i] = first(members, values.get(i), from, sorted);
      if (found[i] < 0) {
        return null;
      }
      from = inOrder ? found[i] + 1 : from;
    }
    return Positions.of(found);
  }

  private static int first(Seq members, @Nullable Object value, int from, boolean sorted) {
    if (sorted) {
      IndexRange found = new IndexRange(from, members.size()).holding(members, value);
      return found.isEmpty() ? -1 : found.from();
    }
    return from == 0
        ? Lookups.first(members, value)
        : Scans.first(members.column(), value, from, members.size());
  }

  @SplFunction(form = "A.contain(value)", doc = "Whether the value is a member.")
  @Example(spl = "[1,2].contain(2)", gives = "true")
  @TestsMembership
  public static boolean contain(
      Seq members,
      @Nullable Object value,
      @Option(letter = 'b', doc = "The members are sorted: bisect.") boolean sorted) {
    return first(members, value, 0, sorted) >= 0;
  }

  public static @Nullable Column contain(Seq members, Column values, boolean sorted) {
    int[] found = Lookups.firstOfEach(members, values, sorted);
    if (found == null) {
      return null;
    }
    long[] truths = new long[found.length];
    Arrays.setAll(truths, i -> found[i] < 0 ? 0 : 1);
    return new WordColumn(Type.BOOL, truths);
  }

  @SplFunction(form = "A.contain(values, ...)", doc = "Whether all the values are members.")
  @Example(spl = "[1,2].contain(2,3)", gives = "false")
  public static boolean containAll(
      Seq members,
      List<@Nullable Object> values,
      @Option(letter = 'b', doc = "The members are sorted: bisect.") boolean sorted) {
    for (Object value : values) {
      if (!contain(members, value, sorted)) {
        return false;
      }
    }
    return true;
  }

  @SplFunction(
      form = "A.pseg(value)",
      doc = "How many of the members, which ascend, are at most the value.")
  @Example(spl = "[60,70,90].pseg(75)", gives = "2")
  public static int pseg(
      Seq members,
      @Nullable Object value,
      @Option(letter = 'r', doc = "A bound belongs to the segment below it.") boolean below) {
    return IndexRange.of(members).firstWhere(i -> isPast(members.get(i), value, below));
  }

  public static @Nullable Column pseg(Seq members, Column values, boolean below) {
    return Bands.of(members.snapshot().column(), values, below);
  }

  @SplFunction(
      form = "A.pseg(bound, value)",
      doc = "For how many members the bound, which ascends, is at most the value.",
      records = REDUCES)
  @Example(spl = "[6,7,9].pseg(~*10,75)", gives = "2")
  public static int psegBy(
      Seq members,
      MemberExpr bound,
      @Nullable Object value,
      @Option(letter = 'r', doc = "A bound belongs to the segment below it.") boolean below) {
    Context loop = bound.enter(members);
    return IndexRange.of(members).firstWhere(i -> isPast(bound.valueAt(loop, i), value, below));
  }

  private static boolean isPast(@Nullable Object bound, @Nullable Object value, boolean orEqual) {
    return Values.compare(bound, value) >= (orEqual ? 0 : 1);
  }

  @SplFunction(form = "A.segp(value)", doc = "The member at the position that pseg gives, or null.")
  @Example(spl = "[60,70,90].segp(75)", gives = "70")
  public static @Nullable Object segp(
      Seq members,
      @Nullable Object value,
      @Option(letter = 'r', doc = "A bound belongs to the segment below it.") boolean below) {
    int position = pseg(members, value, below);
    return position == 0 ? null : members.get(position - 1);
  }

  @SplFunction(
      form = "A.segp(bound, value)",
      doc = "The member at the position that pseg gives, or null.",
      records = PASSES)
  @Example(spl = "[6,7,9].segp(~*10,75)", gives = "7")
  public static @Nullable Object segpBy(
      Seq members,
      MemberExpr bound,
      @Nullable Object value,
      @Option(letter = 'r', doc = "A bound belongs to the segment below it.") boolean below) {
    int position = psegBy(members, bound, value, below);
    return position == 0 ? null : members.get(position - 1);
  }

  /** A sequence that runs parallel to the receiver, and the value that it must hold. */
  public record Criterion(Seq parallel, @Nullable Object wanted) {}

  @SplFunction(
      form = "A.lookup(parallel:wanted, ...)",
      doc = "The first member at whose position each parallel sequence holds the wanted value.")
  @Example(spl = "[5,6,7].lookup([1,2,2]:2)", gives = "6")
  public static @Nullable Object lookup(
      Seq members,
      List<Criterion> criteria,
      @Option(letter = 'a', doc = "Give all such members.") boolean all) {
    if (criteria.isEmpty()) {
      throw SplException.badArgument("lookup needs a sequence and a value, written B:v");
    }
    Ints found = new Ints();
    for (int index : Lookups.allCodes(criteria.get(0).parallel, criteria.get(0).wanted)) {
      boolean matches = index < members.size();
      for (Criterion each : criteria) {
        matches &=
            index < each.parallel.size() && Codes.match(each.parallel.get(index), each.wanted);
      }
      if (matches && !all) {
        return members.get(index);
      } else if (matches) {
        found.add(index);
      }
    }
    return all ? members.gather(found.toArray()) : null;
  }

  /** The options of {@code pmin} and {@code pmax}. */
  public record Ties(
      @Option(letter = 'a', doc = "Give the positions of all the ties.") boolean all,
      @Option(letter = 'z', doc = "Scan backwards.") boolean backwards,
      @Option(letter = '0', doc = "Null counts, as the least value.") boolean withNulls) {}

  @SplFunction(
      form = "A.pmin(value, start)",
      doc = "The position of the first least value from start on, nulls aside.",
      records = REDUCES)
  @Example(spl = "[4,1,7,1].pmin()", gives = "2")
  public static @Nullable Object pmin(
      Seq members, MemberExpr value, @Nullable Integer start, Ties ties) {
    return extreme(members, value, start, ties, -1);
  }

  @SplFunction(
      form = "A.pmax(value, start)",
      doc = "The position of the first greatest value from start on, nulls aside.",
      records = REDUCES)
  @Example(spl = "[7,1,7].pmax@a()", gives = "[1, 3]")
  public static @Nullable Object pmax(
      Seq members, MemberExpr value, @Nullable Integer start, Ties ties) {
    return extreme(members, value, start, ties, 1);
  }

  private static @Nullable Object extreme(
      Seq members, MemberExpr value, @Nullable Integer start, Ties ties, int sign) {
    IndexRange within = fromMember(start, members, ties.backwards);
    Column values =
        start == null
            ? value.values(members)
            : value.values(Batch.whole(members).range(within.from(), within.to()));
    int[] found = Scans.extremes(values, sign, ties.withNulls);
    if (ties.backwards) {
      Search.reversed(found);
    }
    if (ties.all) {
      return new Seq(WordColumn.ofInts(found, within.from() + 1));
    }
    return found.length == 0 ? null : (Object) (found[0] + within.from() + 1);
  }
}
