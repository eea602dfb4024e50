package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.source.Sink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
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

  /** To a file, with no line end after the last line. */
  public Sink to(DataFile file, boolean appends) {
    return (rows, run) -> {
      int ending = style.lineEnd().length();
      try (TextOutput output = new TextOutput(file, appends, style.lineEnd());
          Pull<ByteBuffer> pieces =
              format(
                  rows,
                  run,
                  RowFormatter.Use.FILE,
                  lines -> output.encode(lines.bytes(), lines.length() - ending),
                  output::title)) {
        for (ByteBuffer piece = pieces.next(); piece != null; piece = pieces.next()) {
          output.add(piece);
        }
        output.commit();
      } catch (IOException e) {
        throw file.cannotWrite(e);
      }
    };
  }

  /** Into a string, where every line has its line end. */
  public Sink to(StringBuilder text) {
    return (rows, run) -> {
      text.setLength(0);
      try (Pull<String> pieces =
          format(
              rows,
              run,
              RowFormatter.Use.STRING,
              lines -> new String(lines.bytes(), 0, lines.length(), UTF_8),
              text::append)) {
        for (String piece = pieces.next(); piece != null; piece = pieces.next()) {
          run.job().memory().requireRoomFor((long) text.length() + piece.length());
          text.append(piece);
        }
      }
    };
  }

  /** Reads as far as the first member, which decides the titles, before the rest go in parallel. */
  private <T> Pull<T> format(
      Operator rows,
      Execution run,
      RowFormatter.Use use,
      Function<LineBuffer, T> finish,
      Consumer<T> titles) {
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
    RowFormatter formatter = new RowFormatter(style, separator, shape, use);
    boolean plainValues =
        first != null && first.size() > 0 && !(first.members().get(first.from()) instanceof Seq);
    if (style.titles() && (shape != null || plainValues)) {
      titles.accept(finish.apply(formatter.titles(shape == null ? List.of("_1") : shape.names())));
    }
    Deque<Task> waiting = new ArrayDeque<>(first == null ? List.of() : List.of(first));
    return run.read(
        Operators.of(() -> waiting.isEmpty() ? rows.next() : waiting.remove(), rows::close),
        batch -> batch.size() == 0 ? null : finish.apply(formatter.format(batch.column())));
  }

  private static @Nullable Shape shapeOf(Batch batch) {
    return batch.members().isTable() ? batch.members().shape() : new Seq(batch.column()).shape();
  }
}
