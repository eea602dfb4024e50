package dev.spar.core.group;

import dev.spar.core.aggregate.Accumulator;
import dev.spar.core.aggregate.GroupedRows;
import dev.spar.core.data.Column;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;

/**
 * Morsels with many groups, taken a long stretch at a time. Their keys, and then each aggregate,
 * are one task, so that one large array at a time is in a core's cache and the cores share the
 * work. Each accumulator still gets its rows in order.
 */
final class Backlog {
  private static final int BYTES_A_ROW = 1024;

  private record Assigned(Column[][] inputs, GroupedRows rows) {}

  private final GroupIds table;
  private final GroupStates states;
  private final int aggregateCount;
  private final Job job;
  private List<Evaluated> waiting = new ArrayList<>();
  private List<Assigned> assigned = List.of();
  private long rows;

  /** The accumulators must evaluate nothing themselves. */
  Backlog(GroupIds table, GroupStates states, int aggregateCount, Job job) {
    this.table = table;
    this.states = states;
    this.aggregateCount = aggregateCount;
    this.job = job;
  }

  void add(Evaluated morsel) {
    waiting.add(morsel);
    rows += morsel.batch().size();
    if (rows >= Math.min(Thresholds.GROUP_BACKLOG_ROWS, job.memory().limit() / BYTES_A_ROW)) {
      advance();
    }
  }

  /** Returns when the states have had every row. */
  void drain() {
    while (!waiting.isEmpty() || !assigned.isEmpty()) {
      advance();
    }
  }

  /** Finds the groups of the waiting rows while the stretch before them is accumulated. */
  private void advance() {
    List<Evaluated> arrived = waiting;
    List<Assigned> earlier = assigned;
    List<Assigned> later = new ArrayList<>();
    waiting = new ArrayList<>();
    assigned = later;
    rows = 0;
    job.inParallel(
        earlier.isEmpty() ? 1 : 1 + aggregateCount,
        task -> {
          if (task == 0) {
            arrived.forEach(morsel -> later.add(assign(morsel)));
          } else {
            Accumulator accumulator = states.accumulator(task - 1);
            earlier.forEach(morsel -> accumulator.add(morsel.inputs[task - 1], morsel.rows));
          }
        });
  }

  private Assigned assign(Evaluated morsel) {
    int[] groups = states.assign(table, morsel.keys(), morsel.batch().size());
    return new Assigned(morsel.inputs(), new GroupedRows(morsel.batch(), groups, states.size()));
  }
}
