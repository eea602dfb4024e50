package dev.spar.core.aggregate;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.key.KeyBuffer;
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
  private final KeyBuffer waiting = new KeyBuffer();

  /** A word for each value with a bit for each group, or the other way round. */
  private long[] seen = ArrayGrowth.NO_LONGS;

  private boolean bitsAreGroups;

  /** While there is just one group, it has had all the values, and nothing needs noting. */
  private boolean isOneGroup = true;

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
    long[] tally = counts.forGroups(groupsSoFar);
    KeyTable largest = pairs == null ? values : pairs;
    if (largest.outgrowsCache() && KeyBuffer.takes(inputs)) {
      Column[] columns = Arrays.copyOf(inputs, parts + 1);
      columns[parts] = WordColumn.ofInts(Arrays.copyOf(rows.groups(), rows.size()), 0);
      waiting.add(columns);
      if (waiting.isLongFor(largest.size(), run.job())) {
        add(waiting.take(), groupsSoFar, tally);
      }
    } else {
      add(inputs, rows.groups(), rows.size(), groupsSoFar, tally);
    }
  }

  /** Takes the inputs, followed by a column of their groups. */
  private void add(Column[] columns, int groupCount, long[] tally) {
    long[] words = ((WordColumn) columns[parts]).words();
    int[] groups = new int[columns[parts].size()];
    for (int i = 0; i < groups.length; i++) {
      groups[i] = (int) words[i];
    }
    add(Arrays.copyOf(columns, parts), groups, groups.length, groupCount, tally);
  }

  private void add(Column[] inputs, int[] groups, int count, int groupCount, long[] tally) {
    if (overflow != null) {
      putAside(inputs, groups, count, overflow);
      return;
    }
    if (groupCount > 1 && isOneGroup) {
      leaveOneGroup(groupCount);
    }
    int[] ids = values.add(inputs, count, run);
    if (isOneGroup) {
      return;
    }
    if (pairs == null && (bitsAreGroups ? groupCount : values.size()) <= Long.SIZE) {
      long[] words = ArrayGrowth.of(seen, bitsAreGroups ? values.size() : groupCount);
      seen = words;
      int[] word = bitsAreGroups ? ids : groups;
      int[] bit = bitsAreGroups ? groups : ids;
      for (int i = 0; i < ids.length; i++) {
        words[word[i]] |= 1L << bit[i];
      }
      return;
    }
    KeyTable known = pairs == null ? pairsFromBits(tally) : pairs;
    long[] packed = new long[ids.length];
    for (int i = 0; i < ids.length; i++) {
      packed[i] = pack(groups[i], ids[i]);
    }
    int nullId = uncounted(null);
    int falseId = uncounted(false);
    int before = known.size();
    Column[] column = {new WordColumn(Type.LONG, packed)};
    for (int row : known.firstRows(known.add(column, count, run), before)) {
      tally[groups[row]] += ids[row] != nullId && ids[row] != falseId ? 1 : 0;
    }
  }

  /** The id of null or of false, if it has one and is not to be counted; else -1. */
  private int uncounted(@Nullable Boolean value) {
    return parts > 1 || (value != null && countsFalse) ? -1 : values.find(value);
  }

  private void countBits(long[] tally) {
    int nullId = uncounted(null);
    int falseId = uncounted(false);
    if (isOneGroup && values.size() > 0) {
      tally[0] += values.size() - (nullId < 0 ? 0 : 1) - (falseId < 0 ? 0 : 1);
    }
    for (int word = 0; word < seen.length; word++) {
      for (long bits = seen[word]; bits != 0; bits &= bits - 1) {
        int bit = Long.numberOfTrailingZeros(bits);
        int id = bitsAreGroups ? word : bit;
        tally[bitsAreGroups ? bit : word] += id != nullId && id != falseId ? 1 : 0;
      }
    }
  }

  private void leaveOneGroup(int groupCount) {
    isOneGroup = false;
    bitsAreGroups = groupCount <= Long.SIZE || values.size() > Long.SIZE;
    seen = new long[bitsAreGroups ? values.size() : 1];
    Arrays.fill(seen, bitsAreGroups ? 1 : values.size() == 0 ? 0 : -1L >>> -values.size());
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
    if (isOneGroup) {
      return group == 0;
    }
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

  /** Adds to the tally the pairs that are bits, and those that were written out. */
  private void countRest(int groupCount, long[] tally) {
    countBits(tally);
    values = new KeyTable(parts);
    pairs = null;
    seen = ArrayGrowth.NO_LONGS;
    for (int partition = 0; overflow != null && partition < HashPartitions.COUNT; partition++) {
      try (DistinctCounts part =
          new DistinctCounts(parts, countsFalse, matchesCodes, depth + 1, run)) {
        for (Iterator<Column[]> blocks = overflow.read(partition); blocks.hasNext(); ) {
          run.job().checkCancelled();
          part.add(blocks.next(), groupCount, tally);
          if (part.bytes() > run.job().memory().limit() / 4 && blocks.hasNext()) {
            part.spill();
          }
        }
        part.countRest(groupCount, tally);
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

  private KeyTable pairsFromBits(long[] tally) {
    countBits(tally);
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
    long[] tally = counts.forGroups(groupsSoFar);
    if (waiting.rows() > 0) {
      add(waiting.take(), groupsSoFar, tally);
    }
    countRest(groupsSoFar, tally);
    close();
    return counts.finish();
  }

  @Override
  public long bytes() {
    return values.bytes() + counts.bytes() + 8L * seen.length + (pairs == null ? 0 : pairs.bytes());
  }
}
