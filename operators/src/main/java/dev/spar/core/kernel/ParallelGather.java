package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.List;

/** Gathers a field of scattered records on every core, for a kernel that must itself run on one. */
public record ParallelGather(CodedColumn records, Job job) {
  /** As {@link CodedColumn#lookUp}. */
  public Column lookUp(Column field, int from, int to) {
    int size = Thresholds.GATHER_TASK_ROWS;
    if (to - from < 2 * size || !(field instanceof WordColumn || field instanceof CodedColumn)) {
      return records.lookUp(field, from, to);
    }
    Column[] parts = new Column[(to - from) / size];
    job.inParallel(
        parts.length,
        i ->
            parts[i] =
                records.lookUp(
                    field, from + i * size, i == parts.length - 1 ? to : from + (i + 1) * size));
    return Columns.concat(List.of(parts));
  }
}
