package dev.spar.core.spill;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.exec.Execution;
import dev.spar.core.key.KeyHashes;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;

/**
 * Rows in a temporary file, parted by the hash of their keys so that matching keys are in one
 * partition. Each partition keeps its rows in the order in which they came.
 */
public final class HashPartitions implements AutoCloseable {
  public static final int COUNT = Thresholds.HASH_PARTITIONS;

  private final int keyCount;
  private final int seed;
  private final Execution run;
  private final SpillFile file;
  private final ColumnBuffer pending;
  private final Ints[] blocks = new Ints[COUNT];

  /**
   * @param keyCount how many of the columns, from the first, are the key
   * @param seed must differ from that of the partition that the rows come from, if they do
   */
  public HashPartitions(int width, int keyCount, int seed, Execution run) {
    this.keyCount = keyCount;
    this.seed = seed;
    this.run = run;
    file = new SpillFile(run);
    pending = new ColumnBuffer(width, run);
    Arrays.setAll(blocks, partition -> new Ints());
  }

  public void add(Column[] columns) {
    pending.add(columns, columns[0].size());
    if (pending.rows() >= 4L * run.batchRows()
        || (pending.rows() >= run.batchRows()
            && pending.bytes() > run.job().memory().limit() / COUNT)) {
      flush();
    }
  }

  private void flush() {
    int count = pending.rows();
    if (count == 0) {
      return;
    }
    Column[] columns = pending.drain();
    long[] hashes = KeyHashes.of(Arrays.copyOf(columns, keyCount), count, seed);
    Ints[] rows = new Ints[COUNT];
    Arrays.setAll(rows, partition -> new Ints());
    for (int row = 0; row < count; row++) {
      rows[(int) (hashes[row] >>> 33) % COUNT].add(row);
    }
    run.inParallel(
        COUNT,
        partition -> {
          if (rows[partition].size() > 0) {
            int[] picked = rows[partition].toArray();
            IdentityHashMap<Column, Column> gathered = new IdentityHashMap<>();
            blocks[partition].add(
                file.write(
                    Arrays.stream(columns)
                        .map(column -> gathered.computeIfAbsent(column, all -> all.gather(picked)))
                        .toArray(Column[]::new)));
          }
        });
  }

  /** The rows of one partition, in blocks. It may be read again, but nothing may be added now. */
  public Iterator<Column[]> read(int partition) {
    flush();
    return Arrays.stream(blocks[partition].toArray()).mapToObj(file::read).iterator();
  }

  @Override
  public void close() {
    file.close();
  }
}
