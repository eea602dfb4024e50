package dev.spar.core.aggregate;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** Counts true values or, given no input, members. */
final class Counts implements Accumulator.Mergeable {
  private long[] counts = ArrayGrowth.NO_LONGS;
  private int size;
  private final @Nullable Rule rule;

  /** Another way to count. */
  interface Rule {
    void add(long[] tally, Column values, GroupedRows rows);
  }

  Counts() {
    this(null);
  }

  Counts(@Nullable Rule rule) {
    this.rule = rule;
  }

  @Override
  public void add(Column[] inputs, GroupedRows rows) {
    int[] groups = rows.groups();
    int count = rows.size();
    long[] tally = forGroups(rows.groupCount());
    if (rule != null) {
      rule.add(tally, inputs[0], rows);
    } else if (size == 1) {
      tally[0] += inputs.length == 0 ? count : Count.of(inputs[0]);
    } else if (inputs.length == 0 || !mayBeFalse(inputs[0])) {
      int[] sizes = rows.sizes();
      for (int group = 0; sizes != null && group < sizes.length; group++) {
        tally[group] += sizes[group];
      }
      for (int i = 0; sizes == null && i < count; i++) {
        tally[groups[i]]++;
      }
    } else if (!addPresent(tally, inputs[0], rows)) {
      for (int i = 0; i < count; i++) {
        tally[groups[i]] += isTrue(inputs[0], i) ? 1 : 0;
      }
    }
  }

  /**
   * Counts truths, or else values that are not null, without a branch that could not be foreseen.
   * False, with nothing done, for a mixture or a boxed column.
   */
  static boolean addPresent(long[] tally, Column values, GroupedRows rows) {
    int[] groups = rows.groups();
    int count = rows.size();
    Column stored = values instanceof LogicalColumn logical ? logical.physical() : values;
    if (stored instanceof CodedColumn coded) {
      for (int i = 0; i < count; i++) {
        tally[groups[i]] += ~coded.code(i) >>> 31;
      }
    } else if (stored instanceof WordColumn truths && truths.type() == Type.BOOL) {
      long[] words = truths.words();
      for (int i = 0; i < count; i++) {
        tally[groups[i]] += words[i];
      }
    } else if (stored instanceof WordColumn words
        && !words.mayHold(Type.BOOL)
        && words.tags() != null) {
      byte[] tags = words.tags();
      for (int i = 0; i < count; i++) {
        tally[groups[i]] += -tags[i] >>> 31;
      }
    } else {
      return false;
    }
    return true;
  }

  /** The counts, to be added to. */
  long[] forGroups(int groupCount) {
    size = groupCount;
    counts = ArrayGrowth.of(counts, groupCount);
    return counts;
  }

  static boolean mayBeFalse(Column values) {
    return values.mayHold(Type.NULL) || values.mayHold(Type.BOOL);
  }

  static boolean isTrue(Column values, int index) {
    if (values instanceof WordColumn words) {
      return words.words()[index] != 0 || words.typeAt(index).ordinal() > Type.BOOL.ordinal();
    }
    return values instanceof ObjectColumn
        ? Values.counts(values.get(index))
        : !values.isNull(index);
  }

  @Override
  public void merge(Accumulator later, int[] groups, int groupCount) {
    Counts other = (Counts) later;
    long[] tally = forGroups(groupCount);
    for (int i = 0; i < other.size; i++) {
      tally[groups[i]] += other.counts[i];
    }
  }

  @Override
  public WordColumn finish() {
    long bits = 0;
    for (int group = 0; group < size; group++) {
      bits |= counts[group];
    }
    return new WordColumn(bits <= Integer.MAX_VALUE ? Type.INT : Type.LONG, counts, size, null);
  }

  @Override
  public long bytes() {
    return 8L * counts.length;
  }
}
