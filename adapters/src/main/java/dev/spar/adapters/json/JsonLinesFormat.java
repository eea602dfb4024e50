package dev.spar.adapters.json;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.text.TextOutput;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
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
    return new JsonLinesSource(new JsonLines(file), read, null);
  }

  @Override
  public Sink sink(DataFile file, Write write) {
    return (rows, run) -> {
      try (TextOutput output = new TextOutput(file, write.appends(), "\n");
          Pull<String> pieces = run.read(rows, batch -> JsonWriter.joined(batch, "\n"))) {
        for (String piece = pieces.next(); piece != null; piece = pieces.next()) {
          output.add(output.encode(piece));
        }
        output.commit();
      } catch (IOException e) {
        throw file.cannotWrite(e);
      }
    };
  }
}
