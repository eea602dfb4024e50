package dev.spar.core.sort;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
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
  private int blockRows;

  SortedRuns(Ordering ordering, Execution run) {
    this.ordering = ordering;
    this.run = run;
    this.file = new SpillFile(run);
  }

  boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Writes the rows in the given order as the next run. */
  void add(Keyed rows, int[] order) {
    int fitting = Math.max(Thresholds.RUN_BLOCK_ROWS, order.length / BLOCKS_A_RUN);
    blockRows = Math.max(blockRows, Math.min(run.batchRows(), fitting));
    runs.add(write(file, rows, order));
  }

  private int[] write(SpillFile target, Keyed rows, int[] order) {
    int[] blocks = new int[(order.length + blockRows - 1) / blockRows];
    run.job()
        .inParallel(
            blocks.length,
            block -> {
              int from = block * blockRows;
              int to = from + Math.min(blockRows, order.length - from);
              Keyed part = rows.gather(Arrays.copyOfRange(order, from, to), run);
              Column[] columns = Arrays.copyOf(part.keys(), part.keys().length + 1);
              columns[columns.length - 1] = part.members();
              blocks[block] = target.write(columns);
            });
    return blocks;
  }

  /** All the runs as one stream. Its tasks do not read the file. */
  Operator merged() {
    while (runs.size() > Thresholds.MERGED_RUNS) {
      mergeIntoFewer();
    }
    Rounds rounds = rounds(runs);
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
    Rounds rounds = rounds(sources);
    for (List<Keyed> parts = rounds.nextParts(); parts != null; parts = rounds.nextParts()) {
      Keyed all = Keyed.join(parts, run);
      for (int block : write(target, all, ordering.sort(all.keys(), all.size(), run.job()))) {
        blocks.add(block);
      }
    }
    return blocks.toArray();
  }

  private Rounds rounds(List<int[]> sources) {
    List<Rounds.Input> inputs = new ArrayList<>();
    for (int[] blocks : sources) {
      inputs.add(new Run(blocks));
    }
    return new Rounds(inputs, ordering);
  }

  @Override
  public void close() {
    file.close();
  }

  private final class Run implements Rounds.Input {
    private final int[] blocks;
    private int next;

    Run(int[] blocks) {
      this.blocks = blocks;
    }

    @Override
    public @Nullable Keyed next() {
      if (hasEnded()) {
        return null;
      }
      Column[] columns = file.read(blocks[next++]);
      return new Keyed(columns[columns.length - 1], Arrays.copyOf(columns, columns.length - 1));
    }

    @Override
    public boolean hasEnded() {
      return next == blocks.length;
    }
  }
}
