package dev.spar.core.key;

import dev.spar.core.data.ParallelOwner;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;

/**
 * Ids of more longs than a table in the cache could hold. Each probe of such a table misses the
 * cache and the TLB. So the keys are dealt by their hashes into many small tables, and a long run
 * of rows is taken one table at a time.
 */
final class PartitionedKeys {
  private static final int BITS = Thresholds.KEY_PARTITION_BITS;
  private static final int PARTITIONS = 1 << BITS;

  /** What a key is replaced by if its partition lacked it. */
  private static final long NEW = -1;

  private final Partition[] partitions = new Partition[PARTITIONS];

  PartitionedKeys() {
    Arrays.setAll(partitions, Partition::new);
  }

  /** Takes a key that it lacks, and that has an id already. */
  void put(long key, int id) {
    partitions[partitionOf(key)].put(key, id);
  }

  /** Roughly in the order of their hashes, so that filling one large table stays in the cache. */
  void forEach(LongIds.Visitor visitor) {
    for (Partition partition : partitions) {
      for (int i = 0; i < partition.size; i++) {
        visitor.visit(partition.keys[i], partition.ids[i]);
      }
    }
  }

  /** Finds the ids of the keys from one on. New ones count on in order of first appearance. */
  void add(long[] keys, int[] ids, int from, IdCounter counter) {
    Block[] blocks = new Block[Math.floorDiv(ids.length - from - 1, Thresholds.KEY_TASK_ROWS) + 1];
    ParallelOwner threads = counter.threads;
    threads.inParallel(
        blocks.length, i -> blocks[i] = new Block(keys, ids, from + i * Thresholds.KEY_TASK_ROWS));
    threads.inParallel(PARTITIONS, i -> partitions[i].findPlaces(blocks));
    for (Block block : blocks) {
      block.firstId = counter.next;
      counter.next += block.countNew();
    }
    threads.inParallel(blocks.length, i -> blocks[i].numberNew());
    threads.inParallel(PARTITIONS, i -> partitions[i].findIds(blocks));
    threads.inParallel(blocks.length, i -> blocks[i].handBack());
  }

  private static int partitionOf(long key) {
    return (int) (LongIds.hash(key) >>> -BITS);
  }

  /** Some consecutive rows, sorted by partition. */
  private static final class Block {
    /**
     * Each is first a key. It then becomes the key's place in its partition, or else {@link #NEW}
     * and after that the complement of the new id. In the end it is the id.
     */
    final long[] entries;

    /** Where the entries of each partition start, then where the last one's end. */
    final int[] starts = new int[PARTITIONS + 1];

    /** For each row, the place of its entry until its id is known. */
    private final int[] ids;

    private final int from;
    int firstId;

    Block(long[] keys, int[] ids, int from) {
      this.ids = ids;
      this.from = from;
      entries = new long[Math.min(Thresholds.KEY_TASK_ROWS, ids.length - from)];
      for (int row = from; row < from + entries.length; row++) {
        ids[row] = partitionOf(keys[row]);
        starts[ids[row] + 1]++;
      }
      for (int i = 0; i < PARTITIONS; i++) {
        starts[i + 1] += starts[i];
      }
      int[] next = starts.clone();
      for (int row = from; row < from + entries.length; row++) {
        ids[row] = next[ids[row]]++;
        entries[ids[row]] = keys[row];
      }
    }

    int countNew() {
      long count = 0;
      for (long entry : entries) {
        count += entry >>> 63;
      }
      return (int) count;
    }

    void numberNew() {
      long next = firstId;
      for (int row = from; row < from + entries.length; row++) {
        long isNew = entries[ids[row]] >> 63;
        entries[ids[row]] ^= next & isNew;
        next -= isNew;
      }
    }

    void handBack() {
      for (int row = from; row < from + entries.length; row++) {
        ids[row] = (int) entries[ids[row]];
      }
    }
  }

  /** A list of keys and their ids, with open addressing over its places. */
  private static final class Partition {
    private final int number;
    long[] keys = {};
    int[] ids = {};
    int size;

    /** How many of the keys have their ids. */
    private int numbered;

    /** A place plus one. At most half are taken when the list is full. */
    private int[] slots = {};

    Partition(int number) {
      this.number = number;
    }

    private void reserve(int more) {
      if (size + more > keys.length) {
        keys = Arrays.copyOf(keys, Math.max(size + more, size + size / 4));
        ids = Arrays.copyOf(ids, keys.length);
      }
      if (slots.length < 2L * keys.length) {
        slots = new int[4 * Integer.highestOneBit(keys.length)];
        for (int place = 0; place < size; place++) {
          int slot = firstSlot(keys[place]);
          while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
          }
          slots[slot] = place + 1;
        }
      }
    }

    void put(long key, int id) {
      reserve(1);
      keys[size] = key;
      ids[numbered++] = id;
      slots[probe(key)] = ++size;
    }

    void findPlaces(Block[] blocks) {
      int arriving = 0;
      for (Block block : blocks) {
        arriving += block.starts[number + 1] - block.starts[number];
      }
      // A partition with far more than its share of the rows has a few keys that repeat.
      reserve(Math.min(arriving, 2 * blocks.length * (Thresholds.KEY_TASK_ROWS / PARTITIONS)));
      for (Block block : blocks) {
        reserve(block.starts[number + 1] - block.starts[number]);
        findPlaces(block.entries, block.starts[number], block.starts[number + 1]);
      }
    }

    private void findPlaces(long[] entries, int from, int to) {
      for (int i = from; i < to; i++) {
        int slot = probe(entries[i]);
        if (slots[slot] == 0) {
          keys[size] = entries[i];
          entries[i] = NEW;
          slots[slot] = ++size;
        } else {
          entries[i] = slots[slot] - 1L;
        }
      }
    }

    void findIds(Block[] blocks) {
      for (Block block : blocks) {
        long[] entries = block.entries;
        for (int i = block.starts[number], to = block.starts[number + 1]; i < to; i++) {
          if (entries[i] < 0) {
            entries[i] = ~entries[i];
            ids[numbered++] = (int) entries[i];
          } else {
            entries[i] = ids[(int) entries[i]];
          }
        }
      }
    }

    private int firstSlot(long key) {
      return (int) (LongIds.hash(key) >>> (Integer.SIZE - BITS)) & (slots.length - 1);
    }

    private int probe(long key) {
      int slot = firstSlot(key);
      while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
        slot = (slot + 1) & (slots.length - 1);
      }
      return slot;
    }
  }
}
