package dev.spar.core.group;

import dev.spar.core.aggregate.GroupedRows;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.job.Job;
import dev.spar.core.key.KeyBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Morsels with many groups, taken a long stretch at a time. Their keys, and then each aggregate,
 * are one task, so that one large array at a time is in a core's cache and the cores share the
 * work. Each accumulator still gets its rows in order.
 */
final class Backlog {
  /** New groups are few if there is at most one in so many rows. */
  private static final int FEW_NEW = 16;

  private record Assigned(Column[][] inputs, GroupedRows rows) {
    Assigned(Evaluated morsel, int[] groups, int groupCount) {
      this(morsel.inputs(), new GroupedRows(morsel.batch(), groups, groupCount));
    }

    void addTo(GroupStates states, int aggregate) {
      states.accumulator(aggregate).add(inputs[aggregate], rows);
    }
  }

  private final GroupIds table;
  private final GroupStates states;
  private final int aggregateCount;
  private final Job job;
  private List<Evaluated> waiting = new ArrayList<>();
  private List<Assigned> assigned = List.of();
  private long rows;
  private boolean fewAreNew;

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
    if (rows >= KeyBuffer.worthwhileRows(table.outgrowsCache() ? states.size() : 0, job)) {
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
    int known = states.size();
    // Where few keys are new, all threads can look them up, and just the others take turns.
    int[][] found = new int[fewAreNew && table.isQuickToSearch() ? arrived.size() : 0][];
    List<Runnable> tasks = new ArrayList<>();
    if (found.length == 0) {
      tasks.add(() -> assign(arrived, later));
    }
    for (int i = 0; !earlier.isEmpty() && i < aggregateCount; i++) {
      int aggregate = i;
      tasks.add(() -> earlier.forEach(morsel -> morsel.addTo(states, aggregate)));
    }
    for (int i = 0; i < found.length; i++) {
      int place = i;
      Evaluated morsel = arrived.get(i);
      tasks.add(() -> found[place] = table.find(morsel.keys(), morsel.batch().size()));
    }
    job.inParallel(tasks.size(), i -> tasks.get(i).run());
    for (int i = 0; i < found.length; i++) {
      assignRest(arrived.get(i).keys(), found[i]);
      later.add(new Assigned(arrived.get(i), found[i], states.size()));
    }
    fewAreNew = states.size() - known < rows / FEW_NEW;
    rows = 0;
  }

  /** Replaces each -1 among some groups. */
  private void assignRest(Column[] keys, int[] groups) {
    Ints missing = new Ints();
    for (int row = 0; row < groups.length; row++) {
      if (groups[row] < 0) {
        missing.add(row);
      }
    }
    if (missing.size() == 0) {
      return;
    }
    int[] opened = states.assign(table, Columns.gather(keys, missing.toArray()), missing.size());
    for (int i = 0; i < opened.length; i++) {
      groups[missing.get(i)] = opened[i];
    }
  }

  private void assign(List<Evaluated> morsels, List<Assigned> into) {
    for (int next = 0; next < morsels.size(); next++) {
      List<Evaluated> rest = morsels.subList(next, morsels.size());
      if (table.outgrowsCache() && rest.stream().allMatch(each -> KeyBuffer.takes(each.keys()))) {
        assignAtOnce(rest, into);
        return;
      }
      Evaluated morsel = morsels.get(next);
      int[] groups = states.assign(table, morsel.keys(), morsel.batch().size());
      into.add(new Assigned(morsel, groups, states.size()));
    }
  }

  private void assignAtOnce(List<Evaluated> morsels, List<Assigned> into) {
    Column[] keys = Columns.concatEach(morsels.stream().map(Evaluated::keys).toList());
    int known = states.size();
    int[] groups = states.assign(table, keys, keys[0].size());
    for (int next = 0, from = 0; aggregateCount > 0 && next < morsels.size(); next++) {
      Evaluated morsel = morsels.get(next);
      int[] own = Arrays.copyOfRange(groups, from, from + morsel.batch().size());
      for (int group : own) {
        known = Math.max(known, group + 1);
      }
      into.add(new Assigned(morsel, own, known));
      from += own.length;
    }
  }
}
