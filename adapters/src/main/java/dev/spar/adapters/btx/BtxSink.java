package dev.spar.adapters.btx;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.FieldUnion;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.source.Sink;

/** Writes a stream to a {@code .btx} file, encoding its batches on every core. */
public final class BtxSink {
  /** The name of the last field of records that are written by group. No script can write it. */
  public static final String GROUP_FIELD = "\0group";

  private BtxSink() {}

  public static Sink of(DataFile file, boolean appends, BtxWriter.Blocks blocks) {
    Sink sink = (rows, run) -> write(rows, run, BtxWriter.open(file, appends, blocks));
    return blocks == BtxWriter.Blocks.BY_GROUP ? sink : new FieldUnion(sink);
  }

  private static void write(Operator rows, Execution run, BtxWriter writer) {
    try (writer) {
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
