package dev.spar.adapters.text;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Streams rows as UTF-8 text, quoted by RFC 4180. Records come after a line of titles. */
public final class DelimitedWriter {

  private final OutputStream out;
  private final String separator;
  private @Nullable RowFormatter formatter;

  public DelimitedWriter(OutputStream out, String separator) {
    this.out = out;
    this.separator = separator;
  }

  /** Adds a line for each member. The first call decides the titles. */
  public void write(Seq rows) throws IOException {
    if (formatter == null) {
      Shape shape = rows.shape();
      formatter =
          new RowFormatter(
              TextStyle.plain(true, false, false), separator, shape, RowFormatter.Use.EXACT);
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

  private void write(LineBuffer lines) throws IOException {
    out.write(lines.bytes(), 0, lines.length());
  }
}
