package dev.spar.core.aggregate;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.exec.Execution;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;

/** Values kept from batch after batch, without keeping those batches alive. */
public final class HeldColumn {

  private final Execution run;
  private final List<Column> parts = new ArrayList<>(2);
  private int joined;
  private long bytes;

  public HeldColumn(Execution run) {
    this.run = run;
  }

  public void add(Column values) {
    if (values.size() == 0) {
      return;
    }
    parts.add(values);
    if (parts.size() - joined == Thresholds.LOOSE_PARTS) {
      List<Column> loose = parts.subList(joined, parts.size());
      Column chunk = run.join(loose);
      loose.clear();
      parts.add(chunk);
      joined++;
      bytes += chunk instanceof CodedColumn ? 32L * chunk.size() : chunk.bytes();
    }
  }

  /** All the values so far. */
  public Column column() {
    if (parts.size() > 1) {
      Column all = run.join(parts);
      parts.clear();
      parts.add(all);
      joined = 1;
    }
    return parts.isEmpty() ? Column.empty() : parts.get(0);
  }

  public long bytes() {
    return bytes;
  }
}
