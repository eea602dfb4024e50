package dev.spar.core.sort;

import dev.spar.core.data.Ints;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.key.Codes;
import dev.spar.core.spill.SpillFile;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorted runs in a temporary file, each a list of blocks, and their merge. */
final class SortedRuns implements AutoCloseable {

  /** A merge holds a block of each run, which must take no more memory than a whole run did. */
  private static final int BLOCKS_A_RUN = Thresholds.MERGED_RUNS;

  private final Ordering ordering;
  private final Execution run;
  private SpillFile file;
  private List<int[]> runs = new ArrayList<>();
  private final List<Long> keysAsText = new ArrayList<>();
  private int blockRows;

  SortedRuns(Ordering ordering, Execution run) {
    this.ordering = ordering;
    this.run = run;
    this.file = new SpillFile(run);
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /**
   * Sorts the rows and writes them as the next run.
   *
   * @param asText a bit for each key that is known to be ordered as text
   */
  void add(KeyedRange rows, long asText) {
    int fitting = Math.max(Thresholds.RUN_BLOCK_ROWS, rows.size() / BLOCKS_A_RUN);
    blockRows = Math.max(blockRows, Math.min(run.batchRows(), fitting));
    runs.add(sortAndWrite(rows, asText));
    keysAsText.add(asText);
  }

  private int[] sortAndWrite(KeyedRange rows, long asText) {
    KeyedRange sortable = new KeyedRange(rows.members(), Codes.asText(rows.keys(), asText));
    SpillFile.pinShared(sortable.columns(), run);
    return write(file, sortable, ordering.sort(sortable.keys(), rows.size(), run.job()));
  }

  /** For a run that was written before a key turned out to be ordered as text. */
  private int[] sortAgain(int[] blocks, long asText) {
    List<KeyedRange> parts =
        Arrays.stream(blocks).mapToObj(block -> KeyedRange.of(file.read(block))).toList();
    return sortAndWrite(KeyedRange.join(parts, run), asText);
  }

  private int[] write(SpillFile target, KeyedRange rows, int[] order) {
    int[] blocks = new int[(order.length + blockRows - 1) / blockRows];
    run.job()
        .inParallel(
            blocks.length,
            block -> {
              int from = block * blockRows;
              int to = from + Math.min(blockRows, order.length - from);
              KeyedRange part = rows.gather(Arrays.copyOfRange(order, from, to), run);
              blocks[block] = target.write(part.columns());
            });
    return blocks;
  }

  /** All the runs as one stream. Its tasks do not read the file. */
  Operator merged(long asText) {
    for (int i = 0; i < runs.size(); i++) {
      if (keysAsText.get(i) != asText) {
        runs.set(i, sortAgain(runs.get(i), asText));
      }
    }
    while (runs.size() > Thresholds.MERGED_RUNS) {
      mergeIntoFewer();
    }
    MergeRounds rounds = rounds(runs);
    return Operators.of(() -> rounds.nextMerged(run), this::close);
  }

  private void mergeIntoFewer() {
    SpillFile next = new SpillFile(run);
    List<int[]> merged = new ArrayList<>();
    try {
      for (int first = 0; first < runs.size(); first += Thresholds.MERGED_RUNS) {
        merged.add(
            mergeInto(
                next, runs.subList(first, Math.min(runs.size(), first + Thresholds.MERGED_RUNS))));
      }
    } finally {
      SpillFile old = file;
      file = next;
      old.close();
    }
    runs = merged;
  }

  private int[] mergeInto(SpillFile target, List<int[]> sources) {
    Ints blocks = new Ints();
    MergeRounds rounds = rounds(sources);
    for (List<KeyedRange> parts = rounds.nextParts(); parts != null; parts = rounds.nextParts()) {
      KeyedRange all = KeyedRange.join(parts, run);
      for (int block : write(target, all, ordering.sort(all.keys(), all.size(), run.job()))) {
        blocks.add(block);
      }
    }
    return blocks.toArray();
  }

  private MergeRounds rounds(List<int[]> sources) {
    List<MergeRounds.Input> inputs = new ArrayList<>();
    for (int[] blocks : sources) {
      inputs.add(new Run(blocks));
    }
    return new MergeRounds(inputs, ordering);
  }

  @Override
  public void close() {
    file.close();
  }

  private final class Run implements MergeRounds.Input {
    private final int[] blocks;
    private int next;

    Run(int[] blocks) {
      this.blocks = blocks;
    }

    @Override
    public @Nullable KeyedRange next() {
      return hasEnded() ? null : KeyedRange.of(file.read(blocks[next++]));
    }

    @Override
    public boolean hasEnded() {
      return next == blocks.length;
    }
  }
}
