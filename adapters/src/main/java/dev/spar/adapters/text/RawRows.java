package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.table.RawRow;
import dev.spar.core.exec.Pull;
import dev.spar.core.tuning.Thresholds;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text's records one by one, to find its table. It stops at a flaw, which a scan reports.
 */
final class RawRows implements Pull<RawRow> {
  private final TextBytes text;
  private final TextDialect dialect;
  private final int longestRecord;
  private Window window;
  private RecordSplitter record;
  private long position;
  private @Nullable ParseFault flaw;

  RawRows(TextBytes text, TextDialect dialect, long start) {
    this.text = text;
    this.dialect = dialect;
    longestRecord = PieceReader.longestRecord(text);
    position = start;
    window = new Window(text, start, Thresholds.TEXT_HEAD_BYTES, new byte[0]);
    record = new RecordSplitter(dialect, window, longestRecord);
  }

  /** Where the next record starts. */
  long position() {
    return position;
  }

  @Nullable ParseFault flaw() {
    return flaw;
  }

  @Override
  public @Nullable RawRow next() {
    if (flaw != null || text.clamp(position + 1) <= position) {
      return null;
    } else if (position - window.origin > Thresholds.TEXT_MORSEL_BYTES) {
      text.file.job().checkCancelled();
      window = new Window(text, position, Thresholds.TEXT_MORSEL_BYTES, new byte[0]);
      record = new RecordSplitter(dialect, window, longestRecord);
    }
    long start = position;
    int next = record.split((int) (start - window.origin));
    if (next == RecordSplitter.FAILED) {
      flaw = record.flaw();
      return null;
    }
    position = window.origin + next;
    return of(record, window, start);
  }

  /** The record that was just split. It holds on to the window's bytes. */
  static RawRow of(RecordSplitter record, Window window, long start) {
    int[] spans = new int[2 * record.count()];
    for (int field = 0; field < record.count(); field++) {
      spans[2 * field] = record.start(field) & ~RecordSplitter.LITERAL;
      spans[2 * field + 1] = record.end(field);
    }
    byte[] bytes = window.bytes;
    return new RawRow(
        start,
        record.count(),
        field -> !record.isEmpty(field),
        field ->
            new String(bytes, spans[2 * field], spans[2 * field + 1] - spans[2 * field], UTF_8));
  }

  @Override
  public void close() {}
}
