package dev.spar.adapters.text;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Type;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.NullWords;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Reads ranges of an open text into columns. Many threads may use one. */
final class PieceReader {

  private static final int MOST_GUESSES = 100;

  private final TextBytes text;
  private final TextLayout layout;
  private final TextOptions options;
  private final List<TextColumn> columns;
  private final NullWords nullWords;
  private final int longestRecord;
  private final int[] wanted;
  private final boolean surveys;

  /**
   * @param surveys whether only the evidence is wanted, so that pieces have no rows
   */
  PieceReader(
      TextBytes text,
      TextLayout layout,
      TextOptions options,
      List<TextColumn> columns,
      boolean surveys) {
    this.surveys = surveys;
    this.text = text;
    this.layout = layout;
    this.options = options;
    this.columns = columns;
    nullWords = NullWords.of(text.file.job().settings());
    longestRecord = longestRecord(text);
    wanted = columns.stream().mapToInt(TextColumn::position).filter(at -> at >= 0).toArray();
  }

  static int longestRecord(TextBytes text) {
    long usual = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 16);
    return (int) Math.min(1 << 29, text.file.job().settings().size("spl.maxLineBytes", usual));
  }

  /** How the first row of a range is found. */
  enum Start {
    /** A row starts just there. */
    EXACT,
    /** The first line that starts in the range is taken for it. */
    NEXT_LINE,
    /** Lines that do not split into a whole row are passed over too, as parts of a quoted field. */
    NEXT_WHOLE_ROW
  }

  /** Reads the rows that start from one position up to another. */
  Piece read(long from, Start how, long limit, List<TypeEvidence> known) {
    MorselBuffers scratch = MorselBuffers.ofThisThread();
    long origin = how == Start.EXACT ? from : from - 1;
    int length = (int) Math.max(0, limit - origin);
    Window window = new Window(text, origin, length + Thresholds.TEXT_OVERLAP_BYTES, scratch.text);
    RecordSplitter record = new RecordSplitter(layout.dialect(), window, longestRecord);
    int start = how == Start.EXACT ? 0 : guessStart(record, window, how);
    RowIndex index = new RowIndex(window, record, layout, options, wanted, scratch);
    long rowsEnd = layout.rowsEndNear(limit);
    int stop = (int) Math.max(0, Math.min(rowsEnd - origin, Math.min(length, window.length)));
    RowSkimmer skimmer =
        surveys && !options.sequences() ? RowSkimmer.of(layout, columns, known) : null;
    int end = index.scan(skimmer == null ? start : skimmer.skim(window, start, stop), stop);
    scratch.keep(window.bytes, index.spans);

    List<Column> values = new ArrayList<>();
    List<TypeEvidence> after = new ArrayList<>();
    List<Long> decisive = new ArrayList<>();
    BitSet misfits = new BitSet(0);
    ParseFault flaw = index.flaw;
    for (int i = 0, found = 0; i < columns.size(); i++) {
      if (columns.get(i).position() < 0) {
        values.add(Column.nulls(surveys ? 0 : index.rows));
        after.add(known.get(i));
        decisive.add(-1L);
        continue;
      }
      FieldRanges cells = index.cells(found++);
      TextColumnReader reader = reader(i, cells, known.get(i));
      if (surveys) {
        reader.survey();
      } else {
        values.add(reader.read());
      }
      after.add(reader.evidence);
      decisive.add(reader.decisiveRow < 0 ? -1 : cells.position(reader.decisiveRow));
      misfits.or(reader.misfits);
      flaw = ParseFault.earlier(flaw, reader.flaw);
    }
    int rows = surveys ? 0 : drop(misfits, values, index.rows);
    if (options.sequences() && !columns.isEmpty()) {
      rows = index.lines;
      values.set(0, CodedColumn.allOf(new Lists(values.get(0), index.lineStarts, rows, false)));
    }
    long next = end < 0 ? Long.MAX_VALUE : origin + end >= rowsEnd ? text.size() : origin + end;
    return new Piece(
        origin + start, next, rows, values, known, after, decisive, record.spannedLines(), flaw);
  }

  private int guessStart(RecordSplitter record, Window window, Start how) {
    int first = record.nextLine(0);
    int at = first;
    for (int tries = 0; how == Start.NEXT_WHOLE_ROW && tries < MOST_GUESSES; tries++) {
      if (at >= window.length
          || (record.split(at) >= 0 && record.count() == layout.names().size())) {
        return at;
      }
      at = record.nextLine(at);
    }
    return first;
  }

  private TextColumnReader reader(int column, FieldRanges cells, TypeEvidence known) {
    TextColumn declared = columns.get(column);
    TextDialect dialect = layout.dialect();
    if (options.wholeLines()) {
      return new LineReader(cells, dialect);
    }
    // In a column that is declared a string, a null word is text.
    NullWords words =
        declared.type() == Type.STRING && !options.untyped() ? NullWords.NONE : nullWords;
    Supplier<ZoneId> zone = text.file.job()::zone;
    return declared.type() == null
        ? new InferringReader(cells, dialect, words, zone, known, !options.sequences())
        : new DeclaredReader(cells, dialect, words, zone, known, declared, options.dropsSilently());
  }

  /** Returns how many rows are left. */
  private static int drop(BitSet misfits, List<Column> values, int rows) {
    if (misfits.isEmpty()) {
      return rows;
    }
    misfits.flip(0, rows);
    int[] kept = misfits.stream().toArray();
    values.replaceAll(column -> column.gather(kept));
    return kept.length;
  }
}
