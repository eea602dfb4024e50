package dev.spar.adapters.excel;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.file.AtomicWrite;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.FieldUnion;
import dev.spar.adapters.file.WriterLock;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.Sink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to a sheet.
 *
 * @param sheet a name, a number from 1, or null for the first
 * @param titles whether field names head the rows; if the sheet has some, fields go under its own
 * @param appends whether the file and the sheet's rows are kept
 * @param grid whether each member is a row of cells rather than a record or a value
 */
public record SheetSink(@Nullable Object sheet, boolean titles, boolean appends, boolean grid) {
  /** The sink for a file, which is an {@code .xls} one if {@code legacy}. */
  public Sink toFile(DataFile file, boolean legacy, @Nullable String password) {
    return byName(
        (rows, run) -> {
          try (WriterLock lock = appends ? WriterLock.acquire(file) : null;
              AtomicWrite write =
                  lock == null ? AtomicWrite.replacing(file) : lock.replacing(file)) {
            boolean extending = appends && file.writable().toFile().length() > 0;
            if (extending || legacy || password != null) {
              try (PoiBook book =
                  extending
                      ? PoiBook.load(file, file.readable(), password)
                      : PoiBook.create(legacy)) {
                write(rows, run, book, sheet);
                book.write(write.stream(), password);
              }
            } else {
              stream(rows, run, write.stream());
            }
            write.commit();
          } catch (IOException e) {
            throw file.cannotWrite(e);
          }
        });
  }

  /** Lines up the fields of unlike records before they reach a sink. */
  Sink byName(Sink sink) {
    return grid ? sink : new FieldUnion(sink);
  }

  /** Whether a file's name asks for the {@code .xls} format. */
  public static boolean isLegacy(DataFile file) {
    if (!List.of("xls", "xlsx", "xlsm").contains(file.extension())) {
      throw SplException.badArgument(file.name() + " must end in .xlsx or .xls");
    }
    return file.extension().equals("xls");
  }

  private void stream(Operator rows, Execution run, OutputStream out) throws IOException {
    try {
      XlsxWriter writer = new XlsxWriter(out, SheetWriter.newName(sheet, 0));
      write(rows, run, SheetRowFormatter.fitting(writer, titles && !grid), null);
      writer.finish();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  void write(Operator rows, Execution run, PoiBook book, @Nullable Object target) {
    boolean isNew = book.find(target) < 0;
    book.fill(
        target,
        appends,
        writer -> {
          Shape header = titles && !grid ? book.header(writer) : null;
          SheetRowFormatter lines =
              isNew
                  ? SheetRowFormatter.fitting(writer, titles && !grid)
                  : SheetRowFormatter.continuing(writer);
          write(rows, run, lines, header);
        });
  }

  private void write(
      Operator rows, Execution run, SheetRowFormatter lines, @Nullable Shape header) {
    boolean owesTitles = titles && !grid && header == null;
    int leadingNulls = 0;
    Shape shape = header;
    try (Pull<Batch> batches = run.read(rows)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        shape = shape == null ? batch.members().shape() : shape;
        for (int i = batch.from(); i < batch.to(); i++) {
          Object member = batch.members().get(i);
          if (owesTitles && member == null) {
            leadingNulls++; // The titles must be written first, and may not be known yet.
            continue;
          } else if (owesTitles) {
            putTitles(lines, shape, leadingNulls);
            owesTitles = false;
          }
          lines.add(cells(member, shape));
        }
      }
    }
    if (owesTitles && (shape != null || leadingNulls > 0)) {
      putTitles(lines, shape, leadingNulls);
    }
    lines.flush();
  }

  private static void putTitles(
      SheetRowFormatter lines, @Nullable Shape shape, int blankRowsBelow) {
    lines.add(Seq.copyOf((shape == null ? ColumnarRows.PLAIN_VALUES : shape).names()));
    for (int below = 1; below <= blankRowsBelow; below++) {
      lines.add(Seq.of((Object) null));
    }
  }

  private Seq cells(@Nullable Object member, @Nullable Shape shape) {
    if (grid || shape == null || !(member instanceof Rec record)) {
      return grid ? CellGrids.cells(member) : Seq.of(member);
    } else if (record.shape().hasSameNames(shape)) {
      return CellGrids.cells(record);
    }
    ColumnarRows.requireAmong(record.shape(), shape);
    @Nullable Object[] values = new Object[shape.size()];
    for (int field = 0; field < record.shape().size(); field++) {
      values[shape.indexOf(record.shape().name(field))] = record.get(field);
    }
    return Seq.of(values);
  }
}
