package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.FieldUnion;
import dev.spar.adapters.file.WriterLock;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.source.Retyped;
import dev.spar.core.source.Sink;
import dev.spar.core.value.NullWords;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes rows as delimited text. Batches are formatted, encoded and compressed in parallel. */
public final class TextSink {
  private final TextStyle style;
  private final @Nullable String separator;

  public TextSink(TextStyle style, @Nullable String separator) {
    this.style = style;
    this.separator = separator;
  }

  /** Encoded lines without the last line end, which an empty last line needs to be a row. */
  private record Lines(ByteBuffer bytes, boolean endsEmpty) {}

  /** To a file, with no line end after the last line unless that is empty. */
  public Sink to(DataFile file, boolean appends) {
    return new FieldUnion(
        (rows, run) -> {
          try {
            write(Opening.of(rows, run), file, appends, run);
          } catch (IOException e) {
            throw file.cannotWrite(e);
          }
        });
  }

  private void write(Opening start, DataFile file, boolean appends, Execution run)
      throws IOException {
    file.requireWritable();
    LineFormat format =
        appends
            ? LineFormat.toExtend(file, style, separator, start.shape)
            : LineFormat.of(style, separator, start.shape);
    LineFormatter formatter = formatter(format, FieldText.Use.FILE, run);
    int ending = format.lineEnd().length();
    try (TextOutput output = new TextOutput(file, appends, format.lineEnd());
        Pull<Lines> pieces =
            start.read(
                run,
                members -> {
                  LineBuffer lines = formatter.format(members);
                  int length = lines.length() - ending;
                  boolean endsEmpty =
                      (length == 0
                              || lines.bytes()[length - 1] == lines.bytes()[lines.length() - 1])
                          && !(members.get(members.size() - 1) instanceof String);
                  return new Lines(output.encode(lines.bytes(), length), endsEmpty);
                })) {
      List<String> titles = style.titles() ? start.titles() : List.of();
      if (!titles.isEmpty()) {
        LineBuffer line = formatter.titles(titles);
        output.title(output.encode(line.bytes(), line.length() - ending));
      }
      boolean endsEmpty = false;
      for (Lines piece = pieces.next(); piece != null; piece = pieces.next()) {
        output.add(piece.bytes);
        endsEmpty = piece.endsEmpty;
      }
      if (endsEmpty) {
        output.add(output.encode(""));
      }
      try (WriterLock turn = appends ? WriterLock.acquireUnlessHeld(file) : null) {
        LineFormat now =
            appends ? LineFormat.toExtend(file, style, separator, start.shape) : format;
        if (!format.fits(now)) {
          throw new Retyped("another writer has given " + file.name() + " a different header")
              .hint("Nothing was appended. Try again.");
        }
        output.commitRows(now.isNew(), format.columns() == null || format.columns().size() == 1);
      }
    }
  }

  /** Into a string, where every line has its line end. */
  public Sink to(StringBuilder text) {
    return new FieldUnion(
        (rows, run) -> {
          text.setLength(0);
          Opening start = Opening.of(rows, run);
          LineFormatter formatter =
              formatter(LineFormat.of(style, separator, start.shape), FieldText.Use.STRING, run);
          if (style.titles() && !start.titles().isEmpty()) {
            text.append(formatter.titles(start.titles()));
          }
          try (Pull<String> pieces =
              start.read(run, members -> formatter.format(members).toString())) {
            for (String piece = pieces.next(); piece != null; piece = pieces.next()) {
              run.job().memory().requireRoomFor((long) text.length() + piece.length());
              text.append(piece);
            }
          }
        });
  }

  private LineFormatter formatter(LineFormat format, FieldText.Use use, Execution run) {
    return new LineFormatter(new FieldText(style, format, use, NullWords.of(run.job().settings())));
  }

  /** A stream that has been read as far as its first member, which decides the titles. */
  private record Opening(Operator rest, @Nullable Batch first, @Nullable Shape shape) {
    static Opening of(Operator rows, Execution run) {
      Batch first = null;
      Shape shape = null;
      while (first == null || first.size() == 0) {
        run.job().checkCancelled();
        Task task = rows.next();
        if (task == null) {
          break;
        }
        first = task.compute();
        Shape found = first == null ? null : shapeOf(first);
        shape = found != null || (first != null && first.size() > 0) ? found : shape;
      }
      return new Opening(rows, first, shape);
    }

    private static @Nullable Shape shapeOf(Batch batch) {
      return batch.members().isTable() ? batch.members().shape() : new Seq(batch.column()).shape();
    }

    List<String> titles() {
      if (shape != null) {
        return shape.names();
      }
      boolean plainValues =
          first != null && first.size() > 0 && !(first.members().get(first.from()) instanceof Seq);
      return plainValues ? List.of("_1") : List.of();
    }

    /** All the members, from the first, worked on in parallel. */
    <T> Pull<T> read(Execution run, Function<Column, T> work) {
      Deque<Task> waiting = new ArrayDeque<>(first == null ? List.of() : List.of(first));
      return run.read(
          Operators.of(() -> waiting.isEmpty() ? rest.next() : waiting.remove(), rest::close),
          batch -> batch.size() == 0 ? null : work.apply(batch.column()));
    }
  }
}
