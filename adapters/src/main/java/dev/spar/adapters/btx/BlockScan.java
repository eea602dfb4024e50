package dev.spar.adapters.btx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Column;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Cuts a run of blocks into morsels, and decodes each straight into columns. */
final class BlockScan implements Operator {
  private static final int BYTES_A_ROW = 32;

  private final FileBytes file;
  private final Header header;
  private final ScannedFields fields;
  private final Execution run;
  private final int morselBytes;
  private final long end;
  private long position;
  private int block;
  private boolean begun;

  /** When the whole file is read, whichever morsel ends last checks the count of records. */
  private final AtomicLong bytesLeft;

  private final AtomicLong records = new AtomicLong();

  /** Reads the named fields from the blocks {@code from} up to {@code to}. */
  BlockScan(FileBytes file, Header header, ScannedFields fields, int from, int to, Execution run) {
    this.file = file;
    this.header = header;
    this.fields = fields;
    this.run = run;

    morselBytes = run.batchRows() * BYTES_A_ROW;
    block = from;
    position = header.startOf(from);
    end = header.startOf(to);
    bytesLeft = new AtomicLong(header.end() - header.start());
  }

  /** The file is its opener's to close. */
  @Override
  public void close() {}

  @Override
  public @Nullable Task next() {
    boolean first = !begun;
    begun = true;
    if (position == end) {
      return first && header.shape().size() > 0 ? decode(new byte[0]) : null;
    }
    long from = position;
    long limit = Math.min(end, from + morselBytes);
    for (; block < header.index().blocks() && header.index().end(block) <= limit; block++) {
      position = header.index().end(block);
    }
    if (position > from) {
      long length = position - from;
      return () -> decode(file.read(from, length));
    }
    byte[] piece = wholeRecords(file, header, from, header.index().end(block), morselBytes);
    position += piece.length;
    return () -> decode(piece);
  }

  /** A table of the first record from a block on, of which there must be one. */
  static Batch firstRecord(
      FileBytes file, Header header, ScannedFields fields, int block, Execution run) {
    byte[] bytes = wholeRecords(file, header, header.startOf(block), header.end(), 1);
    return decode(file, bytes, header, fields.positions(), 1).toBatch(fields.shape(), run);
  }

  /** The records that start at a position and fit in about so many bytes; at least one. */
  static byte[] wholeRecords(FileBytes file, Header header, long from, long end, int wanted) {
    for (long window = Math.max(wanted, 256); ; window *= 2) {
      byte[] bytes = file.read(from, Math.min(window, end - from));
      ValueReader values = new ValueReader(file, bytes);
      int whole = 0;
      try {
        while (whole < wanted && values.hasMore()) {
          values.skipValues(header.shape().size());
          whole = values.position();
        }
      } catch (ValueReader.Exhausted e) {
        if (whole == 0 && window >= end - from) {
          throw e;
        }
      }
      if (whole > 0) {
        return Arrays.copyOf(bytes, whole);
      }
    }
  }

  private Batch decode(byte[] bytes) {
    long perRecord = Math.max(1, (header.end() - header.start()) / Math.max(1, header.records()));
    long expected = Math.min(bytes.length / perRecord, bytes.length / header.shape().size());
    ColumnarRows rows = decode(file, bytes, header, fields.positions(), (int) expected + 8);
    records.addAndGet(rows.size());
    if (bytesLeft.addAndGet(-bytes.length) == 0 && records.get() < header.records()) {
      throw file.damaged(
          "it is cut short, with " + records + " of its " + header.records() + " records");
    }
    return rows.toBatch(fields.shape(), run);
  }

  private static ColumnarRows decode(
      FileBytes file, byte[] bytes, Header header, int[] fields, int capacity) {
    ValueReader values = new ValueReader(file, bytes);
    @Nullable ColumnFiller[] fillers = new ColumnFiller[header.shape().size()];
    for (int field : fields) {
      if (field >= 0) {
        boolean instants = (header.instantFields() & Coding.instantBit(field)) != 0;
        fillers[field] = new ColumnFiller(capacity, instants, file.file().job().zone());
      }
    }
    int rows = 0;
    for (; values.hasMore(); rows++) {
      for (ColumnFiller filler : fillers) {
        if (filler == null) {
          values.skipValues(1);
        } else {
          values.readInto(filler);
        }
      }
    }
    Column[] columns = new Column[fields.length];
    for (int i = 0; i < columns.length; i++) {
      ColumnFiller filler = fields[i] < 0 ? null : fillers[fields[i]];
      columns[i] = filler == null ? Column.nulls(rows) : filler.build();
    }
    return new ColumnarRows(columns, rows);
  }
}
