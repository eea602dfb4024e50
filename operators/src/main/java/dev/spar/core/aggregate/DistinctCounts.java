package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.key.KeyTable;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values, then notes which groups have had each: as bits of words while either the
 * groups or the values are few, and as a table of pairs after that.
 */
final class DistinctCounts implements Accumulator {
  private final boolean countsFalse;
  private final KeyTable values;
  private final Counts counts = new Counts();

  /** A word for each value with a bit for each group, or the other way round. */
  private long[] seen = Room.NO_LONGS;

  private boolean bitsAreGroups;
  private @Nullable KeyTable pairs;

  /**
   * @param parts how many inputs make up a value
   */
  DistinctCounts(int parts, boolean countsFalse) {
    this.countsFalse = countsFalse;
    values = new KeyTable(parts);
  }

  @Override
  public void add(Column[] inputs, GroupedRows rows) {
    int[] ids = values.add(inputs, rows.size());
    int[] groups = rows.groups();
    int nullId = inputs.length > 1 ? -1 : values.find(null);
    int falseId = inputs.length > 1 || countsFalse ? -1 : values.find(false);
    long[] tally = counts.forGroups(rows.groupCount());
    if (seen.length == 0) {
      bitsAreGroups = rows.groupCount() <= Long.SIZE;
    }
    if (pairs == null && (bitsAreGroups ? rows.groupCount() : values.size()) <= Long.SIZE) {
      long[] words = Room.of(seen, bitsAreGroups ? values.size() : rows.groupCount());
      seen = words;
      int[] word = bitsAreGroups ? ids : groups;
      int[] bit = bitsAreGroups ? groups : ids;
      for (int i = 0; i < ids.length; i++) {
        if (ids[i] != nullId && ids[i] != falseId) {
          tally[groups[i]] += ~words[word[i]] >>> bit[i] & 1;
          words[word[i]] |= 1L << bit[i];
        }
      }
      return;
    }
    KeyTable known = pairs == null ? pairsFromBits() : pairs;
    long[] packed = new long[ids.length];
    for (int i = 0; i < ids.length; i++) {
      packed[i] = pack(groups[i], ids[i]);
    }
    int before = known.size();
    for (int row : known.firstRows(known.add(new WordColumn(Type.LONG, packed)), before)) {
      tally[groups[row]] += ids[row] != nullId && ids[row] != falseId ? 1 : 0;
    }
  }

  private KeyTable pairsFromBits() {
    ColumnBuilder packed = new ColumnBuilder();
    for (int word = 0; word < seen.length; word++) {
      for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
        int bit = Long.numberOfTrailingZeros(bits);
        packed.addWord(Type.LONG, bitsAreGroups ? pack(bit, word) : pack(word, bit));
      }
    }
    seen = Room.NO_LONGS;
    KeyTable known = new KeyTable(1);
    known.add(packed.build());
    pairs = known;
    return known;
  }

  private static long pack(int group, int id) {
    return (long) group << 32 | id;
  }

  @Override
  public Column finish() {
    return counts.finish();
  }

  @Override
  public long bytes() {
    return values.bytes() + counts.bytes() + 8L * seen.length + (pairs == null ? 0 : pairs.bytes());
  }
}
