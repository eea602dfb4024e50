package dev.spar.adapters.json;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.TableFormat;
import dev.spar.adapters.file.WriterLock;
import dev.spar.adapters.text.JsonWriter;
import dev.spar.adapters.text.TextOutput;
import dev.spar.adapters.text.WholeText;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.job.Job;
import dev.spar.core.loop.FieldName;
import dev.spar.core.source.SequenceSource;
import dev.spar.core.source.Sink;
import dev.spar.core.source.Source;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@code .json} file as a table, for {@code T} and for SQL on files. */
public final class JsonFormat implements TableFormat {
  @Override
  public List<String> extensions() {
    return List.of("json");
  }

  @Override
  public Source source(DataFile file, Read read) {
    return new Document(file, read.fields());
  }

  @Override
  public boolean takesAppend(DataFile file, boolean ofRecords, boolean asksForText) {
    int first = JsonArrayFile.firstMark(file);
    return first == '[' || (first == '{' && ofRecords) || (first < 0 && ofRecords && !asksForText);
  }

  /** An append writes the file anew, since its end must change. */
  @Override
  public Sink sink(DataFile file, Write write) {
    return (rows, run) -> {
      try (WriterLock turn = write.appends() ? WriterLock.acquire(file) : null;
          TextOutput output = new TextOutput(file, false, "");
          Pull<String> pieces = run.read(rows, batch -> JsonWriter.joined(batch, ",\n"))) {
        boolean hasItems = write.appends() && JsonArrayFile.copyItems(file, output);
        for (String piece = pieces.next(); piece != null; piece = pieces.next()) {
          output.add(output.encode((hasItems ? ",\n" : "[") + piece));
          hasItems = true;
        }
        output.add(output.encode(hasItems ? "]\n" : "[]\n"));
        output.commit();
      } catch (IOException e) {
        throw file.cannotWrite(e);
      }
    };
  }

  /** The items of the file's array, with unlike objects united; or its one object. */
  private static final class Document implements Source {
    private final DataFile file;
    private final List<FieldName> listed;

    /** What was parsed to learn the fields, kept for the scan that follows. */
    private @Nullable Seq unscanned;

    Document(DataFile file, List<FieldName> listed) {
      this.file = file;
      this.listed = listed;
    }

    @Override
    public Operator scan(Execution run) {
      return Operators.deferred(
          Operators.scan(null, 1), () -> Operators.scan(take(), run.batchRows()));
    }

    private synchronized Seq take() {
      Seq members = unscanned == null ? parse() : unscanned;
      unscanned = null;
      return members;
    }

    private Seq parse() {
      Job job = file.job();
      Object value =
          JsonReader.read(WholeText.read(file), file.name(), JsonDialect.typed(true, job), job);
      if (value != null && !(value instanceof Seq) && !(value instanceof Rec)) {
        throw new SplException(
            ErrorCode.BAD_DATA, file.name() + " holds neither a JSON array nor an object");
      }
      Seq members =
          value instanceof Rec record
              ? Seq.table(record.store())
              : value instanceof Seq items ? items : Seq.empty();
      if (listed.isEmpty() || members.isEmpty()) {
        return members;
      }
      Shape all = Objects.requireNonNullElse(members.shape(), Shape.of());
      Shape shape = Shape.of(FieldChoice.names(FieldChoice.positions(listed, all), all));
      return Seq.table(shape, Columns.fields(members.column(), shape), members.size());
    }

    @Override
    public synchronized List<String> fields() {
      unscanned = take();
      return new SequenceSource(unscanned).fields();
    }

    @Override
    public String describe() {
      return "json " + file.name() + (listed.isEmpty() ? "" : " " + listed);
    }

    @Override
    public long estimatedRows() {
      return file.estimatedBytes() / JsonLines.BYTES_A_ROW;
    }
  }
}
