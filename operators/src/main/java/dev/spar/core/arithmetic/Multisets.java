package dev.spar.core.arithmetic;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Growth;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.key.KeyTable;
import dev.spar.core.value.SortedTexts;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operators on sequences as ordered multisets: equal members pair off, earliest first. */
public final class Multisets {
  private Multisets() {}

  /** An operand as a sequence: any other value is one member, and null is none. */
  public static Seq members(@Nullable Object operand) {
    return operand instanceof Seq members
        ? members
        : operand == null ? Seq.empty() : Seq.of(operand);
  }

  public static Seq concat(Seq a, Seq b) {
    Column first = a.column();
    return new Seq(Growth.takenFrom(first).extend(first, b.column()));
  }

  public static Seq union(Seq a, Seq b) {
    Column first = a.column();
    Column second = b.column();
    Growth growth = Growth.takenFrom(first);
    // A member that is a sequence or a blob may change, and its key with it.
    if (!growth.isSteady() || first.mayHold(Type.SEQUENCE) || first.mayHold(Type.BLOB)) {
      return new Seq(growth.extend(first, difference(b, a).column()));
    }
    Tally tally = growth.index() instanceof Tally known ? known : new Tally();
    growth.keepIndex(tally);
    return new Seq(growth.extend(first, tally.unpaired(first, second)));
  }

  /** How often each value occurs among the leading members of a column that grows. */
  private static final class Tally {
    private final KeyTable values = new KeyTable(1);
    private int[] counts = {};
    private int seen;

    /** The members of the second column that have no partner in the first. */
    Column unpaired(Column first, Column second) {
      int[] ids = values.add(first.slice(seen, first.size()));
      seen = first.size();
      if (counts.length < values.size()) {
        counts = Arrays.copyOf(counts, Math.max(values.size(), 2 * counts.length));
      }
      for (int id : ids) {
        counts[id]++;
      }
      int[] partners = values.findAll(second);
      Ints kept = new Ints();
      for (int i = 0; i < partners.length; i++) {
        if (partners[i] < 0 || counts[partners[i]]-- <= 0) {
          kept.add(i);
        }
      }
      for (int id : partners) {
        if (id >= 0) {
          counts[id]++;
        }
      }
      return second.gather(kept.toArray());
    }
  }

  public static @Nullable Object intersection(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Seq x && b instanceof Seq y) {
      return common(x, y);
    }
    if (a == null || b == null) {
      return null;
    }
    throw Arithmetic.unfit(a, "^", b).hint("For a power, use power(x,y).");
  }

  public static Seq common(Seq a, Seq b) {
    return paired(a, b, true);
  }

  /** The union of many, in one pass: a member is kept if its value has not yet come so often. */
  public static Seq union(List<Column> operands) {
    Column all = Columns.concat(operands);
    KeyTable values = new KeyTable(1);
    int[] ids = values.add(all);
    int[] kept = new int[values.size()];
    int[] inOperand = new int[values.size()];
    Ints rows = new Ints();
    int from = 0;
    for (Column operand : operands) {
      int to = from + operand.size();
      for (int row = from; row < to; row++) {
        if (++inOperand[ids[row]] > kept[ids[row]]) {
          kept[ids[row]]++;
          rows.add(row);
        }
      }
      for (; from < to; from++) {
        inOperand[ids[from]] = 0;
      }
    }
    return new Seq(all.gather(rows.toArray()));
  }

  /**
   * Of many, in one pass: each member pairs with the earliest equal one left from earlier operands.
   */
  public static Seq symmetricDifference(List<Column> operands) {
    Column all = Columns.concat(operands);
    KeyTable values = new KeyTable(1);
    int[] ids = values.add(all);
    int[] nextEqual = new int[ids.length];
    int[] earliest = new int[values.size()];
    for (int row = ids.length - 1; row >= 0; row--) {
      nextEqual[row] = earliest[ids[row]];
      earliest[ids[row]] = row;
    }
    boolean[] paired = new boolean[ids.length];
    int from = 0;
    for (Column operand : operands) {
      for (int row = from; row < from + operand.size(); row++) {
        int partner = earliest[ids[row]];
        while (partner < from && paired[partner]) {
          partner = nextEqual[partner];
        }
        earliest[ids[row]] = partner;
        if (partner < from) {
          paired[partner] = true;
          paired[row] = true;
        }
      }
      from += operand.size();
    }
    return new Seq(
        all.gather(IntStream.range(0, ids.length).filter(row -> !paired[row]).toArray()));
  }

  public static Seq difference(Seq a, Seq b) {
    return paired(a, b, false);
  }

  public static Seq symmetricDifference(Seq a, Seq b) {
    return concat(difference(a, b), difference(b, a));
  }

  static Seq repeat(Seq members, int times) {
    if (times < 0) {
      throw SplException.badArgument("a sequence cannot be repeated " + times + " times");
    }
    if ((long) members.size() * times > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    Column column = members.column();
    int[] indexes = new int[members.size() * times];
    for (int i = 0, next = 0;
        i < indexes.length;
        i++, next = next + 1 == column.size() ? 0 : next + 1) {
      indexes[i] = next;
    }
    return new Seq(column.gather(indexes));
  }

  /** Applies an operator member by member; a right side that is no sequence serves every member. */
  public static @Nullable Object memberwise(
      @Nullable Object a,
      String symbol,
      @Nullable Object b,
      BiFunction<@Nullable Object, @Nullable Object, @Nullable Object> operator) {
    if (!(a instanceof Seq left)) {
      throw Arithmetic.unfit(a, symbol, b);
    }
    if (b instanceof Seq right && right.size() != left.size()) {
      throw SplException.badArgument(
          symbol + " needs equal lengths, not " + left.size() + " and " + right.size());
    }
    ColumnBuilder results = new ColumnBuilder(left.size());
    for (int i = 0; i < left.size(); i++) {
      results.add(operator.apply(left.get(i), b instanceof Seq right ? right.get(i) : b));
    }
    return new Seq(results.build());
  }

  /** The members of {@code a} that have, or that lack, a partner in {@code b}. */
  private static Seq paired(Seq a, Seq b, boolean wanted) {
    int[] merged = SortedTexts.paired(a.column(), b.column(), wanted);
    if (merged != null) {
      return a.gather(merged);
    }
    KeyTable values = new KeyTable(1);
    int[] ids = values.add(b.column());
    int[] unpaired = new int[values.size()];
    for (int id : ids) {
      unpaired[id]++;
    }
    int[] partners = values.findAll(a.column());
    Ints kept = new Ints();
    for (int i = 0; i < partners.length; i++) {
      if ((partners[i] >= 0 && unpaired[partners[i]]-- > 0) == wanted) {
        kept.add(i);
      }
    }
    return a.gather(kept.toArray());
  }
}
