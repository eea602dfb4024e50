package dev.spar.adapters.text;

import dev.spar.adapters.table.RawRow;
import dev.spar.adapters.table.Skipped;
import dev.spar.adapters.table.TableEnd;
import dev.spar.adapters.table.TableHeader;
import dev.spar.core.data.Swar;
import dev.spar.core.exec.Pull;
import dev.spar.core.value.Spaces;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which of the rows below a text's header are no records. The end is looked at only when a read
 * comes near it, since a compressed or remote text has to be read whole to reach it.
 */
final class TextBody {
  /** How much of the end may be notes and totals. */
  private static final int TAIL_BYTES = 64 << 10;

  private static final int LINE_BYTES = 256;
  private static final long BYTE_ORDER_MARK = 0xBFBBEF;

  private final TextBytes text;
  private final TextDialect dialect;
  private final TableHeader header;
  private final long rowsStart;
  private final boolean dropsEmpty;
  private final boolean dropsCopies;

  /** The header's line, by which most rows are told from it without being split. */
  private final int headerLength;

  private final long headerMask;
  private final long headerWord;

  private final boolean[] suspects = new boolean[256];

  private @Nullable List<Skipped> tail;
  private long rowsEnd = Long.MAX_VALUE;

  /**
   * @param headerLength the bytes of the header's line, without its end
   * @param dropsEmpty whether rows without any value are left out
   */
  TextBody(
      TextBytes text,
      TextDialect dialect,
      TableHeader header,
      int headerLength,
      long rowsStart,
      boolean dropsEmpty) {
    this.text = text;
    this.dialect = dialect;
    this.header = header;
    this.headerLength = headerLength;
    this.rowsStart = rowsStart;
    this.dropsEmpty = dropsEmpty;
    dropsCopies = header.mayBeCopied();
    headerMask = headerLength >= Long.BYTES ? -1 : (1L << (8 * headerLength)) - 1;
    headerWord =
        Swar.word(new Window(text, header.row().place(), Long.BYTES, new byte[0]).bytes, 0)
            & headerMask;
    Arrays.fill(suspects, 0, ' ' + 1, true);
    for (long first :
        new long[] {headerWord, BYTE_ORDER_MARK, '"', dialect.separator().charAt(0), 0xC2, 0xE2}) {
      suspects[(int) first & 0xFF] = true;
    }
  }

  /**
   * For each byte, whether a line that starts with it may be no record. Most lines need no more.
   */
  boolean[] suspects() {
    return suspects;
  }

  /** False if the line in this range is surely a record. */
  boolean mayDrop(byte[] bytes, int start, int end, byte separator) {
    long word = Swar.word(bytes, start);
    byte first = (byte) word;
    return (end - start == headerLength && (word & headerMask) == headerWord)
        || ((first <= '"' || first == separator) && mayDropOdd(bytes, start, end, separator));
  }

  private boolean mayDropOdd(byte[] bytes, int start, int end, byte separator) {
    if ((Swar.word(bytes, start) & 0xFFFFFF) == BYTE_ORDER_MARK) {
      return true;
    }
    int at = start;
    while (at < end
        && (bytes[at] == separator || bytes[at] == '"' || Spaces.atStart(bytes, at, end) > 0)) {
      at += Math.max(1, Spaces.atStart(bytes, at, end));
    }
    return dropsEmpty && at == end;
  }

  /** Whether the record that was just split is a copy of the header, or is dropped as empty. */
  boolean drops(RecordSplitter record, Window window, int start, int next) {
    int end = next;
    while (end > start && (window.bytes[end - 1] == '\n' || window.bytes[end - 1] == '\r')) {
      end--;
    }
    boolean isEmpty = true;
    for (int field = 0; isEmpty && field < record.count(); field++) {
      isEmpty = record.isEmpty(field);
    }
    boolean isLike = end - start == headerLength || end - start == headerLength + 3;
    return isEmpty ? dropsEmpty : isLike && isCopy(RawRows.of(record, window, start));
  }

  private boolean isCopy(RawRow row) {
    return dropsCopies && row.repeats(header.row());
  }

  /** Where the records end, if that may be before a position; else a position beyond it. */
  long rowsEndNear(long position) {
    long reach = Math.min(position, Long.MAX_VALUE - TAIL_BYTES - 1) + TAIL_BYTES + 1;
    return text.clamp(reach) == reach ? Long.MAX_VALUE : rowsEnd();
  }

  private synchronized long rowsEnd() {
    if (tail == null) {
      List<Skipped> found =
          dialect.continues()
              ? List.of()
              : TableEnd.find(header, new Upwards(), row -> records(row.place(), skipped -> {}));
      long end = found.isEmpty() ? Long.MAX_VALUE : recordStartFrom(found.get(0).row().place());
      tail = found.stream().filter(skipped -> skipped.row().place() >= end).toList();
      rowsEnd = end;
    }
    return rowsEnd;
  }

  /** Tells of all that is skipped, but for blank lines. It reads the whole text. */
  synchronized void listSkipped(Consumer<Skipped> skipped) {
    try (Pull<RawRow> records = records(rowsEnd(), skipped)) {
      while (records.next() != null) {
        text.file.job().checkCancelled();
      }
    }
    Objects.requireNonNull(tail).stream().filter(last -> !last.row().isBlank()).forEach(skipped);
  }

  private Pull<RawRow> records(long end, Consumer<Skipped> dropped) {
    RawRows rows = new RawRows(text, dialect, rowsStart);
    return new Pull<>() {
      @Override
      public @Nullable RawRow next() {
        for (RawRow row = rows.next(); row != null && row.place() < end; row = rows.next()) {
          if (isCopy(row)) {
            dropped.accept(new Skipped(row, "a copy of the header"));
          } else if (dropsEmpty && row.isBlank() && row.size() >= header.row().size()) {
            dropped.accept(new Skipped(row, "a row with no value"));
          } else {
            return row;
          }
        }
        return null;
      }

      @Override
      public void close() {}
    };
  }

  /** A line near the end may lie inside quotes, if a quote after it could close them. */
  private long recordStartFrom(long line) {
    Window rest = new Window(text, line, TAIL_BYTES, new byte[0]);
    if (dialect
        .lineJoiners()
        .chars()
        .allMatch(quote -> Swar.indexOf(rest.bytes, 0, rest.length, quote) >= rest.length)) {
      return line;
    }
    RawRows rows = new RawRows(text, dialect, rowsStart);
    while (rows.position() < line) {
      if (rows.next() == null) {
        return Long.MAX_VALUE;
      }
    }
    return rows.position();
  }

  /** The last lines, from the end up, each split as if a record started there. */
  private final class Upwards implements Iterator<RawRow> {
    private final long least = Math.max(rowsStart, text.size() - TAIL_BYTES);
    private long start = text.size();
    private @Nullable RawRow ahead;

    @Override
    public boolean hasNext() {
      while (ahead == null && start > least) {
        start = lineBefore(start);
        ahead = start < least ? null : new RawRows(text, dialect, start).next();
      }
      return ahead != null;
    }

    @Override
    public RawRow next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      RawRow row = Objects.requireNonNull(ahead);
      ahead = null;
      return row;
    }

    /** The start of the line that ends here; -1 if it is too far back. */
    private long lineBefore(long end) {
      for (int reach = LINE_BYTES; ; reach *= 8) {
        long from = Math.max(least, end - reach);
        byte[] bytes = new Window(text, from, (int) (end - from), new byte[0]).bytes;
        int at = (int) (end - from);
        at -= at > 0 && bytes[at - 1] == '\n' ? 1 : 0;
        at -= at > 0 && bytes[at - 1] == '\r' ? 1 : 0;
        while (at > 0 && bytes[at - 1] != '\n' && bytes[at - 1] != '\r') {
          at--;
        }
        if (at > 0 || from == least) {
          return at > 0 || from == rowsStart ? from + at : -1;
        }
      }
    }
  }
}
