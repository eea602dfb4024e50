package dev.spar.adapters.text;

import dev.spar.adapters.text.PieceReader.Start;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Swar;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.source.Retyped;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An open text whose columns have been chosen and typed from a sample, for one scan. */
final class TextTable {

  final TextBytes text;
  final Layout layout;
  private final TextOptions options;
  private final List<TextColumn> columns;
  private final Shape shape;
  private final PieceReader reader;
  private final Map<TextColumn, Evidence> learned;

  /** The first megabyte of rows. */
  final Piece sample;

  /** What the sample showed, and as much more as it took to settle its dates. */
  final List<Evidence> sampled;

  /**
   * @param learned what earlier scans found too late; this one adds to it
   */
  TextTable(
      TextBytes text,
      Layout layout,
      TextOptions options,
      List<TextColumn> columns,
      Map<TextColumn, Evidence> learned) {
    this.text = text;
    this.layout = layout;
    this.options = options;
    this.columns = columns;
    this.learned = learned;
    shape = Shape.of(TextColumn.names(columns));
    reader = new PieceReader(text, layout, options, columns);
    List<Evidence> known = new ArrayList<>();
    for (TextColumn column : columns) {
      known.add(learned.isEmpty() ? Evidence.NONE : learned.getOrDefault(column, Evidence.NONE));
    }
    sample = sampleFrom(layout.rowsStart(), known);
    sampled = settleDates();
  }

  private Piece sampleFrom(long start, List<Evidence> known) {
    return reader.read(start, Start.EXACT, start + Thresholds.TEXT_MORSEL_BYTES, known, null);
  }

  private List<Evidence> settleDates() {
    Piece last = sample;
    while (last.ambiguousColumn() >= 0 && hasRowAt(last.end())) {
      text.file.job().checkCancelled();
      last = sampleFrom(last.end(), last.after());
    }
    int column = last.ambiguousColumn();
    if (column >= 0) {
      long position = sample.decisive().get(column);
      throw new SplException(ErrorCode.BAD_DATA, ambiguity(column, position))
          .hint(dateDeclarations(column));
    }
    return last.after();
  }

  private String ambiguity(int column, long position) {
    return text.place(Math.max(layout.rowsStart(), position))
        + ": the dates of "
        + shape.name(column)
        + " are ambiguous, for either the day or the month may come first";
  }

  private String dateDeclarations(int column) {
    return "Declare %1$s:date:\"M/d/yyyy\", %1$s:date:\"d/M/yyyy\" or %1$s:string."
        .formatted(shape.name(column));
  }

  boolean hasRowAt(long position) {
    return position < Long.MAX_VALUE && text.clamp(position + 1) > position;
  }

  Piece readFrom(long rowStart, long limit, List<Evidence> known) {
    return reader.read(rowStart, Start.EXACT, limit, known, sampled);
  }

  /** Reads from what looks like the first row at or after a position. */
  Piece readNear(long position, long limit, List<Evidence> known) {
    Start how = sample.spansLines() ? Start.NEXT_WHOLE_ROW : Start.NEXT_LINE;
    return reader.read(position, how, limit, known, sampled);
  }

  /** Fails if a piece is flawed, or shows that the rows before it were given the wrong types. */
  void check(Piece piece) {
    for (int column = 0; column < columns.size(); column++) {
      Evidence after = piece.after().get(column);
      if (after.isAmbiguous() || !piece.before().get(column).survives(after)) {
        learned.merge(columns.get(column), after, Evidence::and);
        throw retyped(column, after, piece.decisive().get(column));
      }
    }
    checkFlaw(piece);
  }

  void checkFlaw(Piece piece) {
    Flaw flaw = piece.flaw();
    if (flaw != null) {
      throw flaw.in(text);
    }
  }

  private SplException retyped(int column, Evidence evidence, long position) {
    if (evidence.isAmbiguous()) {
      return new Retyped(ambiguity(column, position)).hint(dateDeclarations(column));
    }
    String name = shape.name(column);
    return new Retyped(
            text.place(position)
                + ": this value changes the type of "
                + name
                + ", but earlier rows have already been read")
        .hint("Declare its type, as in " + name + ":string.");
  }

  /** The position of the first row that starts at or after a position, whatever the quotes. */
  long rowStart(long position) {
    if (position <= layout.rowsStart()) {
      return layout.rowsStart();
    }
    PieceReader skipper = new PieceReader(text, layout, options, List.of());
    long line = skipper.read(position, Start.NEXT_LINE, position, List.of(), null).start();
    long earliest = Math.max(layout.rowsStart(), position - PieceReader.longestRecord(text));
    if (!holdsAny(layout.dialect().lineJoiners(), earliest, line)) {
      return line;
    }
    long at = layout.rowsStart();
    while (at < position) {
      text.file.job().checkCancelled();
      long limit = Math.min(position, at + Thresholds.TEXT_MORSEL_BYTES);
      Piece skipped = skipper.read(at, Start.EXACT, limit, List.of(), null);
      at = skipped.end();
      if (at == Long.MAX_VALUE) {
        checkFlaw(skipped);
      }
    }
    return at;
  }

  private boolean holdsAny(String characters, long from, long to) {
    byte[] block = new byte[(int) Math.min(to - from, 1 << 16)];
    for (long at = from; at < to && !characters.isEmpty(); at += block.length) {
      int count = (int) Math.min(block.length, to - at);
      text.read(at, block, 0, count);
      for (int i = 0; i < characters.length(); i++) {
        if (Swar.indexOf(block, 0, count, characters.charAt(i)) < count) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Some of a piece's rows as members of the stream.
   *
   * @param bare whether they are the values of its one column rather than records
   */
  Seq members(Piece piece, int from, int to, boolean bare, Execution run) {
    Column[] values = piece.columns().toArray(new Column[0]);
    for (int i = 0; to - from < piece.rows() && i < values.length; i++) {
      values[i] = values[i].slice(from, to);
    }
    return bare ? new Seq(values[0]) : run.table(shape, values, to - from);
  }
}
