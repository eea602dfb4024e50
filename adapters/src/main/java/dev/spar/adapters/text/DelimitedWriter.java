package dev.spar.adapters.text;

import dev.spar.adapters.file.FieldUnion;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.NullWords;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Streams rows as UTF-8 text, quoted by RFC 4180. Records come after a line of titles. */
public final class DelimitedWriter {

  private final OutputStream out;
  private final String separator;
  private @Nullable LineFormatter formatter;

  public DelimitedWriter(OutputStream out, String separator) {
    this.out = out;
    this.separator = separator;
  }

  /** Adds a line for each member. The first call decides the titles. */
  public void write(Seq rows) throws IOException {
    if (formatter == null) {
      Shape shape = unitedShape(rows);
      TextStyle style = TextStyle.plain(true, false, false);
      LineFormat format = LineFormat.of(style, separator, shape);
      formatter =
          new LineFormatter(new FieldText(style, format, FieldText.Use.RESULT, NullWords.DEFAULT));

      if (shape != null) {
        write(formatter.titles(shape.names()));
      }
    }
    for (int from = 0; from < rows.size(); from += Thresholds.FORMATTED_ROWS) {
      write(
          formatter.format(
              rows.column().slice(from, Math.min(rows.size(), from + Thresholds.FORMATTED_ROWS))));
    }
  }

  private static @Nullable Shape unitedShape(Seq rows) {
    Shape union = rows.shape();
    for (int i = 0; union != null && rows.column().store() == null && i < rows.size(); i++) {
      union = rows.get(i) instanceof Rec record ? FieldUnion.of(union, record.shape()) : union;
    }
    return union;
  }

  private void write(LineBuffer lines) throws IOException {
    out.write(lines.bytes(), 0, lines.length());
  }
}
