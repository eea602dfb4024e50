package dev.spar.adapters.btx;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.KeySearch;
import dev.spar.adapters.file.WantedKeys;
import dev.spar.adapters.file.WantedKeys.Infinity;
import dev.spar.core.data.Ints;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.stream.Concatenation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Finds by bisection, on the first record of each block, the blocks that can hold wanted keys. */
record BlockSearch(MemberExpr key, WantedKeys wanted) implements BtxSource.Reading {
  @Override
  public Operator open(FileBytes file, Header header, ScannedFields fields, Execution run) {
    ScannedFields ofKey =
        ScannedFields.listed(List.of(), false, header.shape())
            .only(name -> KeySearch.reads(key, name));
    ScannedFields read = ofKey.and(fields);
    KeySearch search = new KeySearch(file.file(), key, wanted, run);
    BitSet blocks = new BitSet();
    new Bisection(
            wanted,
            search,
            block -> key.values(BlockScan.firstRecord(file, header, ofKey, block, run)).get(0),
            blocks)
        .mark(0, Infinity.BELOW, filledBlocks(header), Infinity.ABOVE);
    // Reading no block gives the fields, in case no key is found.
    List<Operator> scans = new ArrayList<>(List.of(new BlockScan(file, header, read, 0, 0, run)));
    for (int from = blocks.nextSetBit(0); from >= 0; ) {
      int to = blocks.nextClearBit(from);
      scans.add(new BlockScan(file, header, read, from, to, run));
      from = blocks.nextSetBit(to);
    }
    int[] sources = Ints.range(ofKey.shape().size(), read.shape().size());
    return search.filter(new Concatenation().open(scans, run), fields.shape(), sources);
  }

  private static int filledBlocks(Header header) {
    int blocks = header.index().blocks();
    while (blocks > 0 && header.startOf(blocks - 1) == header.end()) {
      blocks--;
    }
    return blocks;
  }

  @Override
  public String describe() {
    return ", searched by " + key;
  }

  private record Bisection(
      WantedKeys wanted, KeySearch search, IntFunction<@Nullable Object> firstKey, BitSet blocks) {
    /** Marks what may be wanted of some blocks whose keys lie between two known ones. */
    void mark(int from, @Nullable Object least, int to, @Nullable Object most) {
      if (wanted.countWithin(least, most) == 0) {
        return;
      } else if (to - from <= 1 || wanted.coversAll(least, most)) {
        blocks.set(from, to);
        return;
      }
      int middle = (from + to) >>> 1;
      Object between = firstKey.apply(middle);
      search.requireOrder(least, between);
      search.requireOrder(between, most);
      mark(from, least, middle, between);
      mark(middle, between, to, most);
    }
  }
}
