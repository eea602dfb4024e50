package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sums of scaled longs. A group's sum that outgrows a long is carried over to the owner. */
final class DecimalSums {
  /** Takes a number that belongs to a group's sum and that {@link #finish} leaves out. */
  interface Owner {
    void carry(int group, Number number);
  }

  /** Added to a scale in {@link #places}, so that 0 can stand for no value. */
  private static final int BIAS = 1 - DecimalColumn.INT;

  private final Owner owner;
  private long[] sums = ArrayGrowth.NO_LONGS;

  /** The greatest scale of its own among each group's values. */
  private byte[] places = ArrayGrowth.NO_BYTES;

  /** Whether each group has had a value that shows all the places of the scale. */
  private boolean uniform = true;

  private int scale;
  private int size;

  DecimalSums(Owner owner) {
    this.owner = owner;
  }

  /** The groups from {@code known} on are new in this batch. */
  void add(DecimalColumn values, int[] groups, int known, int groupCount) {
    sums = ArrayGrowth.of(sums, groupCount);
    places = ArrayGrowth.of(places, groupCount);
    if (values.scale() > scale) {
      raiseScale(values.scale());
    }
    uniform &=
        known == size
            && values.scale() == scale
            && values.ownScales() == null
            && !values.mayHold(Type.NULL);
    size = groupCount;
    WordColumn digits = values.physicalAt(scale);
    if (digits == null) {
      for (int i = 0; i < values.size(); i++) {
        carry(groups[i], values.get(i));
      }
      return;
    }
    if (uniform) {
      Arrays.fill(places, known, groupCount, (byte) (scale + BIAS));
    } else {
      notePlaces(values, groups);
    }
    long[] few = FewSums.of(digits.words(), groups, values.size(), groupCount);
    if (few == null) {
      addDigits(digits.words(), groups, values.size());
    } else {
      addDigits(few, Ints.upTo(groupCount), groupCount);
    }
  }

  private void raiseScale(int wider) {
    for (int group = 0; group < size; group++) {
      if (!Decimals.canShift(sums[group], wider - scale)) {
        carry(group, partial(group));
        sums[group] = 0;
      }
      sums[group] *= Decimals.power(wider - scale);
    }
    uniform &= size == 0;
    scale = wider;
  }

  private void notePlaces(DecimalColumn values, int[] groups) {
    byte[] greatest = places;
    for (int i = 0; i < values.size(); i++) {
      int own = values.isNull(i) ? 0 : values.ownScale(i) + BIAS;
      if (own > greatest[groups[i]]) {
        greatest[groups[i]] = (byte) own;
      }
    }
  }

  private void addDigits(long[] words, int[] groups, int count) {
    long[] totals = sums;
    for (int i = 0; i < count; i++) {
      int group = groups[i];
      long sum = totals[group] + words[i];
      if (((totals[group] ^ sum) & (words[i] ^ sum)) < 0) {
        carry(group, partial(group));
        sum = words[i];
      }
      totals[group] = sum;
    }
  }

  private void carry(int group, @Nullable Object number) {
    if (number != null) {
      owner.carry(group, (Number) number);
    }
  }

  private @Nullable Number partial(int group) {
    return places[group] == 0 ? null : DecimalColumn.box(sums[group], scale, ownScale(group));
  }

  /** A sum of integers is a long. */
  private int ownScale(int group) {
    return Math.max(DecimalColumn.LONG, places[group] - BIAS);
  }

  /** A sum for each of the groups that there were at its last batch. */
  Column finish() {
    byte[] tags = uniform ? null : new byte[size];
    byte[] ownScales = uniform ? null : new byte[size];
    for (int group = 0; tags != null && ownScales != null && group < size; group++) {
      tags[group] = (places[group] == 0 ? Type.NULL : Type.LONG).tag();
      ownScales[group] = (byte) ownScale(group);
    }
    return DecimalColumn.of(new WordColumn(Type.LONG, sums, size, tags), scale, ownScales);
  }

  long bytes() {
    return 9L * sums.length;
  }
}
