package dev.spar.adapters.json;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.text.JsonWriter;
import dev.spar.adapters.text.TextOutput;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Values;
import java.io.IOException;
import java.util.List;

/** Files with a JSON object on each line. */
public final class JsonLinesFormat implements TableFormat {
  @Override
  public List<String> extensions() {
    return List.of("jsonl", "ndjson");
  }

  @Override
  public boolean replacesText() {
    return true;
  }

  @Override
  public Source source(DataFile file, Read read) {
    return new JsonLinesSource(new JsonLines(file, Thresholds.JSON_SAMPLE_BYTES), read, null);
  }

  @Override
  public Source table(DataFile file, Read read) {
    return new JsonLinesSource(new JsonLines(file, Long.MAX_VALUE), read, null);
  }

  @Override
  public Sink sink(DataFile file, Write write) {
    return (rows, run) -> {
      try (TextOutput output = new TextOutput(file, write.appends(), "\n");
          Pull<String> pieces =
              run.read(rows, batch -> JsonWriter.joined(requireRecords(batch, file), "\n"))) {
        for (String piece = pieces.next(); piece != null; piece = pieces.next()) {
          output.add(output.encode(piece));
        }
        output.commitRows(false, false);
      } catch (IOException e) {
        throw file.cannotWrite(e);
      }
    };
  }

  private static Batch requireRecords(Batch batch, DataFile file) {
    if (batch.size() > 0 && batch.column().types() != Type.RECORD.bit()) {
      for (Object member : new Seq(batch.column())) {
        if (!(member instanceof Rec)) {
          throw SplException.typeMismatch(
              "the lines of " + file.name() + " must be records, not " + Values.describe(member));
        }
      }
    }
    return batch;
  }
}
