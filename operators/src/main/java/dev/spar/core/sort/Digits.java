package dev.spar.core.sort;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Ints;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the {@link Digit}s that stand for key columns. */
final class Digits {
  private static final int INTEGERS = Type.INT.bit() | Type.LONG.bit();
  private static final int NUMBERS = INTEGERS | Type.FLOAT.bit() | Type.DECIMAL.bit();
  private static final int TEMPORALS = Type.DATE.bit() | Type.TIME.bit() | Type.DATETIME.bit();
  private static final double EXACT_INTEGERS = 0x1p53;
  private static final int LONGEST_SPREAD = 8;

  private final List<Digit> digits = new ArrayList<>();
  private final Ordering ordering;
  private final int count;
  private final Job job;

  /** Whether the column at hand is itself a part of sequences, which may well hold themselves. */
  private boolean spreading;

  private Digits(Ordering ordering, int count, Job job) {
    this.ordering = ordering;
    this.count = count;
    this.job = job;
  }

  static Digit[] of(Ordering ordering, Column[] keys, int count, Job job) {
    Digits chosen = new Digits(ordering, count, job);
    int needed = keys.length;
    while (needed > 0 && isInOrder(keys[needed - 1], ordering.direction(needed - 1), count)) {
      needed--; // A stable sort by the keys before it leaves ties in this key's order.
    }
    for (int key = 0; key < needed; key++) {
      chosen.add(ordering.direction(key), keys[key]);
    }
    List<Digit> all = chosen.digits;
    Digit pair = all.size() < 2 ? null : PairDigit.of(all.get(0), all.get(1), count);
    if (pair != null) {
      all.remove(0);
      all.set(0, pair);
    }
    return all.toArray(new Digit[0]);
  }

  /** The one digit that orders a column of words, nulls aside; null if there is none. */
  static @Nullable Digit ofWords(Column column, Direction direction) {
    if (column instanceof LogicalColumn logical) {
      return ofWords(logical.physical(), direction);
    }
    if (!(column instanceof WordColumn values)) {
      return null;
    }
    if (holdsOnly(column, Type.FLOAT.bit())) {
      return new Digit.Floats(values.words(), flip(direction));
    }
    return holdsOnly(column, INTEGERS)
            || holdsOnly(column, TEMPORALS)
            || holdsOnly(column, Type.BOOL.bit())
        ? new Digit.Integers(values.words(), flip(direction))
        : null;
  }

  private static boolean holdsOnly(Column column, int types) {
    return (column.types() & ~(types | Type.NULL.bit())) == 0;
  }

  private static long flip(Direction direction) {
    return direction.descends() ? -1 : 0;
  }

  /** True only if the values are in order, and of a kind for which that is quick to see. */
  static boolean isInOrder(Column column, Direction direction, int count) {
    if (column.mayHold(Type.NULL)
        || !(ofWords(column, direction) instanceof Digit.Integers integers)) {
      return false;
    }
    long[] values = integers.values();
    long flip = integers.flip();
    for (int row = 1; row < count; row++) {
      if ((values[row - 1] ^ flip) > (values[row] ^ flip)) {
        return false;
      }
    }
    return true;
  }

  private void add(Direction direction, Column column) {
    if (column instanceof CodedColumn coded
        && coded.pool() instanceof Strings strings
        && strings.isDictionary()
        && strings.size() <= count / 2) {
      digits.add(new Digit.Ranked(coded.codes(), ranks(direction, strings)));
      return;
    }
    if (column.mayHold(Type.NULL)) {
      digits.add(new Digit.Nulls(column, direction.nullsLast()));
    }
    Digit words = ofWords(column, direction);
    if (words != null) {
      digits.add(words);
    } else if (holdsOnly(column, Type.STRING.bit())) {
      digits.add(text(column, count, direction));
    } else if (holdsOnly(column, NUMBERS)) {
      addNumbers(direction, column);
    } else if (holdsOnly(column, Type.SEQUENCE.bit())) {
      addSequences(direction, column);
    } else if (!(column instanceof CodedColumn records && addRecords(direction, records))) {
      addCompared(direction, column);
    }
  }

  private Digit text(Column column, int size, Direction direction) {
    return ordering.collator() == null && column instanceof CodedColumn coded
        ? new TextDigit(coded, true, flip(direction))
        : TextDigit.encoding(column, size, ordering.collator(), flip(direction));
  }

  private int[] ranks(Direction direction, Strings dictionary) {
    Column strings = CodedColumn.allOf(dictionary);
    int[] codes = Ints.range(0, dictionary.size());
    new RadixSort(new Digit[] {text(strings, codes.length, direction)}, codes, job)
        .sort(0, codes.length);
    int[] ranks = new int[codes.length + 1];
    int rank = 0;
    for (int i = 0; i < codes.length; i++) {
      boolean tied =
          i > 0
              && ordering.collator() != null
              && ordering.compare(direction, strings, codes[i - 1], strings, codes[i]) == 0;
      rank += tied ? 0 : 1;
      ranks[codes[i] + 1] = rank;
    }
    ranks[0] = direction.nullsLast() ? rank + 1 : 0;
    return ranks;
  }

  /** Mixed numbers order as their nearest floats do, which leaves few of them to compare. */
  private void addNumbers(Direction direction, Column column) {
    long[] words = new long[count];
    boolean exact = !column.mayHold(Type.DECIMAL);
    for (int row = 0; row < count; row++) {
      double value = column.get(row) instanceof Number number ? number.doubleValue() : 0;
      exact &= Math.abs(value) < EXACT_INTEGERS;
      words[row] = Digit.ofFloat(value);
    }
    digits.add(new Digit.Integers(words, flip(direction)));
    if (!exact) {
      addCompared(direction, column);
    }
  }

  /** Short sequences, such as the key {@code [a,b]}, order as their members do as separate keys. */
  private void addSequences(Direction direction, Column column) {
    Seq[] sequences = new Seq[count];
    int shortest = Integer.MAX_VALUE;
    int longest = 0;
    for (int row = 0; row < count; row++) {
      sequences[row] = column.get(row) instanceof Seq members ? members : Seq.empty();
      shortest = Math.min(shortest, sequences[row].size());
      longest = Math.max(longest, sequences[row].size());
    }
    if (longest > LONGEST_SPREAD || spreading) {
      addCompared(direction, column);
      return;
    }
    spreading = true;
    Direction within = Direction.of(direction.descends(), direction.descends());
    for (int at = 0; at < longest; at++) {
      long[] present = new long[at < shortest ? 0 : count];
      ColumnBuilder members = new ColumnBuilder(count);
      for (int row = 0; row < count; row++) {
        if (at >= sequences[row].size()) {
          members.add(null);
          present[row] = -1;
        } else {
          members.addFrom(sequences[row].column(), at);
        }
      }
      if (at >= shortest) {
        digits.add(new Digit.Integers(present, flip(direction)));
      }
      add(within, members.build());
    }
    spreading = false;
  }

  /** Records of one store order by their key, then by their row. */
  private boolean addRecords(Direction direction, CodedColumn records) {
    Store store = records.store();
    if (store == null || ordering.collator() != null) {
      return false;
    }
    for (int field : store.shape().key()) {
      if (store.column(field).mayHold(Type.NULL) || !store.column(field).type().isScalar()) {
        return false;
      }
    }
    for (int field : store.shape().key()) {
      add(direction, records.lookUp(store.column(field), 0, count));
    }
    digits.add(new Digit.Integers(WordColumn.ofInts(records.codes(), 0).words(), flip(direction)));
    return true;
  }

  private void addCompared(Direction direction, Column column) {
    digits.add(new Digit.Compared((a, b) -> ordering.compare(direction, column, a, column, b)));
  }
}
