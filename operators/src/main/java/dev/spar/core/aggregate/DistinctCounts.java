package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.key.KeyTable;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values, then notes which groups have had each: as bits of a word while groups are
 * few, and as a table of pairs after that.
 */
final class DistinctCounts implements Accumulator {
  private final boolean countsFalse;
  private final KeyTable values = new KeyTable(1);
  private final Counts counts = new Counts();
  private long[] groupsOfValue = Room.NO_LONGS;
  private @Nullable KeyTable pairs;

  DistinctCounts(boolean countsFalse) {
    this.countsFalse = countsFalse;
  }

  @Override
  public void add(Column[] inputs, GroupedRows rows) {
    int[] ids = values.add(inputs[0]);
    int[] groups = rows.groups();
    int nullId = values.find(null);
    int falseId = countsFalse ? -1 : values.find(false);
    long[] tally = counts.forGroups(rows.groupCount());
    if (rows.groupCount() <= Long.SIZE) {
      long[] seen = Room.of(groupsOfValue, values.size());
      groupsOfValue = seen;
      for (int i = 0; i < ids.length; i++) {
        int id = ids[i];
        if (id != nullId && id != falseId) {
          tally[groups[i]] += ~seen[id] >>> groups[i] & 1;
          seen[id] |= 1L << groups[i];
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
    for (int id = 0; id < groupsOfValue.length; id++) {
      for (long bits = groupsOfValue[id]; bits != 0; bits &= bits - 1) {
        packed.addWord(Type.LONG, pack(Long.numberOfTrailingZeros(bits), id));
      }
    }
    groupsOfValue = Room.NO_LONGS;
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
    return values.bytes()
        + counts.bytes()
        + 8L * groupsOfValue.length
        + (pairs == null ? 0 : pairs.bytes());
  }
}
