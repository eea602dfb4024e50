package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.key.KeyTable;
import dev.spar.core.spill.HashPartitions;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the values, then notes which groups have had each: as bits of words while either the
 * groups or the values are few, and as a table of pairs after that. Once it must spill, the pairs
 * that it lacks go to partitions, each of which is counted in the same way at the end.
 */
final class DistinctCounts implements Spillable {
  private final boolean countsFalse;
  private final int parts;
  private final boolean matchesCodes;
  private final int depth;
  private final Execution run;
  private KeyTable values;
  private final Counts counts = new Counts();

  /** A word for each value with a bit for each group, or the other way round. */
  private long[] seen = ArrayGrowth.NO_LONGS;

  private boolean bitsAreGroups;
  private int groupsSoFar;
  private @Nullable KeyTable pairs;

  private @Nullable HashPartitions overflow;

  /**
   * @param parts how many inputs make up a value
   * @param depth how often its rows have been partitioned
   */
  DistinctCounts(int parts, boolean countsFalse, boolean matchesCodes, int depth, Execution run) {
    this.parts = parts;
    this.countsFalse = countsFalse;
    this.matchesCodes = matchesCodes;
    this.depth = depth;
    this.run = run;
    values = new KeyTable(parts, matchesCodes);
  }

  @Override
  public void add(Column[] inputs, GroupedRows rows) {
    groupsSoFar = rows.groupCount();
    add(inputs, rows.groups(), rows.size(), groupsSoFar, counts.forGroups(groupsSoFar));
  }

  private void add(Column[] inputs, int[] groups, int count, int groupCount, long[] tally) {
    if (overflow != null) {
      putAside(inputs, groups, count, overflow);
      return;
    }
    int[] ids = values.add(inputs, count);
    int nullId = inputs.length > 1 ? -1 : values.find(null);
    int falseId = inputs.length > 1 || countsFalse ? -1 : values.find(false);

    if (seen.length == 0) {
      bitsAreGroups = groupCount <= Long.SIZE;
    }
    if (pairs == null && (bitsAreGroups ? groupCount : values.size()) <= Long.SIZE) {
      long[] words = ArrayGrowth.of(seen, bitsAreGroups ? values.size() : groupCount);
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

  /** Writes out the rows whose pairs have not been counted. */
  private void putAside(Column[] inputs, int[] groups, int count, HashPartitions file) {
    int[] ids = values.find(inputs, count);
    long[] packed = new long[count];
    Arrays.setAll(packed, row -> pack(groups[row], ids[row]));
    int[] known = pairs == null ? null : pairs.findAll(new WordColumn(Type.LONG, packed));
    int[] rows =
        IntStream.range(0, count)
            .filter(
                row ->
                    ids[row] < 0
                        || (known != null ? known[row] < 0 : !hasBit(groups[row], ids[row])))
            .toArray();
    Column[] columns = Arrays.copyOf(Columns.gather(inputs, rows), parts + 1);
    columns[parts] = WordColumn.ofInts(Arrays.stream(rows).map(row -> groups[row]).toArray(), 0);
    file.add(columns);
  }

  private boolean hasBit(int group, int id) {
    int word = bitsAreGroups ? id : group;
    int bit = bitsAreGroups ? group : id;
    return word < seen.length && bit < Long.SIZE && (seen[word] >>> bit & 1) != 0;
  }

  @Override
  public void spill() {
    if (overflow == null) {
      overflow = new HashPartitions(parts + 1, parts + 1, depth, run);
    }
  }

  /** Adds to the tally the pairs that were written out. */
  private void countOverflow(int groupCount, long[] tally) {
    values = new KeyTable(parts);
    pairs = null;
    seen = ArrayGrowth.NO_LONGS;
    for (int partition = 0; overflow != null && partition < HashPartitions.COUNT; partition++) {
      try (DistinctCounts part =
          new DistinctCounts(parts, countsFalse, matchesCodes, depth + 1, run)) {
        for (Iterator<Column[]> blocks = overflow.read(partition); blocks.hasNext(); ) {
          run.job().checkCancelled();
          Column[] block = blocks.next();
          int[] groups =
              Arrays.stream(((WordColumn) block[parts]).words(), 0, block[parts].size())
                  .mapToInt(group -> (int) group)
                  .toArray();
          part.add(Arrays.copyOf(block, parts), groups, groups.length, groupCount, tally);
          if (part.bytes() > run.job().memory().limit() / 4 && blocks.hasNext()) {
            part.spill();
          }
        }
        part.countOverflow(groupCount, tally);
      }
    }
  }

  @Override
  public void close() {
    if (overflow != null) {
      overflow.close();
      overflow = null;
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
    seen = ArrayGrowth.NO_LONGS;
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
    if (overflow != null) {
      countOverflow(groupsSoFar, counts.forGroups(groupsSoFar));
      close();
    }
    return counts.finish();
  }

  @Override
  public long bytes() {
    return values.bytes() + counts.bytes() + 8L * seen.length + (pairs == null ? 0 : pairs.bytes());
  }
}
