package dev.spar.adapters.btx;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.source.Sink;

/** Writes a stream to a {@code .btx} file, encoding its batches on every core. */
public record BtxSink(DataFile file, boolean appends, BtxWriter.Blocks blocks) implements Sink {
  /** The name of the last field of records that are written by group. No script can write it. */
  public static final String GROUP_FIELD = "\0group";

  @Override
  public void write(Operator rows, Execution run) {
    try (BtxWriter writer = BtxWriter.open(file, appends, blocks)) {
      for (Task task; !writer.hasShape() && (task = rows.next()) != null; ) {
        Batch batch = task.compute();
        if (batch != null) {
          writer.add(batch);
        }
      }
      try (Pull<BtxWriter.Encoded> rest = run.read(rows, writer::encode)) {
        for (var encoded = rest.next(); encoded != null; encoded = rest.next()) {
          writer.add(encoded);
        }
      }
      writer.commit();
    }
  }
}
