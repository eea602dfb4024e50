package dev.spar.adapters.btx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What stands before a file's records.
 *
 * @param records how many it promises; 0 also means unknown
 * @param instantFields the {@link Coding#instantBit} of each field whose datetimes were instants.
 *     It lies in bytes that esProc passes over
 * @param start where the first record starts
 * @param end where the last one ends; bytes beyond it are left from an append that was killed
 */
record Header(
    Layout layout,
    long records,
    int instantFields,
    BlockIndex index,
    Shape shape,
    long start,
    long end) {
  private static final byte[] SIGNATURE = "rqtbx".getBytes(US_ASCII);
  private static final int FIXED_BYTES = 18;

  enum Layout {
    PLAIN(0x50),
    BLOCKED(0x10),
    GROUPED(0x70);

    private final int code;

    Layout(int code) {
      this.code = code;
    }
  }

  static Header read(FileBytes file) {
    ByteBuffer fixed = ByteBuffer.wrap(file.read(0, Math.min(FIXED_BYTES, file.size())));
    Layout layout = layout(fixed.array());
    if (layout == null) {
      throw new SplException(ErrorCode.BAD_DATA, file.file().name() + " is not a .btx file");
    }
    if (fixed.limit() < FIXED_BYTES) {
      throw file.cutShort();
    }
    long namesAt = FIXED_BYTES;
    BlockIndex index = new BlockIndex(new long[] {file.size()}, 0, 0, 0);
    if (layout != Layout.PLAIN) {
      boolean counted = layout == Layout.BLOCKED || fixed.getInt(6) != 0;
      ByteBuffer counts = ByteBuffer.wrap(file.read(namesAt, counted ? 24 : 8));
      long unitsInBlock = counted ? counts.getLong() : 0;
      long unitsInLast = counted ? counts.getLong() : 0;
      int last = counts.getInt();
      int slots = counts.getInt();
      if (last < 0 || last >= slots) {
        throw file.damaged("its index of blocks is wrong");
      }
      byte[] ends = file.read(namesAt + counts.limit(), 8L * slots);
      long[] positions = new long[slots];
      ByteBuffer.wrap(ends).asLongBuffer().get(positions);
      index = new BlockIndex(positions, last, unitsInBlock, unitsInLast);
      namesAt += counts.limit() + ends.length;
    }
    long size = file.size();
    for (long window = 1024; ; window *= 8) {
      ValueReader names =
          new ValueReader(file, file.read(namesAt, Math.min(window, size - namesAt)));
      try {
        Shape shape = names.names();
        long end = index.end(index.blocks() - 1);
        int instants = layout == Layout.PLAIN ? fixed.getInt(6) : index.note();
        return new Header(
                layout, fixed.getLong(10), instants, index, shape, namesAt + names.position(), end)
            .checked(file);
      } catch (ValueReader.Exhausted e) {
        if (window >= size - namesAt) {
          throw e;
        }
      }
    }
  }

  private static @Nullable Layout layout(byte[] start) {
    int length = SIGNATURE.length;
    if (start.length > length && Arrays.equals(start, 0, length, SIGNATURE, 0, length)) {
      for (Layout layout : Layout.values()) {
        if (layout.code == start[length]) {
          return layout;
        }
      }
    }
    return null;
  }

  private Header checked(FileBytes file) {
    if (end > file.size() || records > end - start) {
      throw file.cutShort();
    }
    for (int block = 0; block < index.blocks(); block++) {
      if (index.end(block) < startOf(block)) {
        throw file.damaged("its index of blocks is wrong");
      }
    }
    if (records < 0 || (shape.size() == 0 && end > start)) {
      throw file.damaged("its header is wrong");
    }
    return this;
  }

  /** Where a block starts; for the number of blocks, where the last one ends. */
  long startOf(int block) {
    return block == 0 ? start : index.end(block - 1);
  }

  static byte[] encode(
      Layout layout, long records, int instantFields, BlockIndex index, Shape shape) {
    ByteOutput out = new ByteOutput(256);
    out.write(SIGNATURE);
    out.write(layout.code);
    out.writeBigEndian(
        layout == Layout.PLAIN ? instantFields : layout == Layout.GROUPED ? 1 : 0, 4);
    out.writeBigEndian(records, 8);
    if (layout != Layout.PLAIN) {
      index.writeTo(out, instantFields);
    }
    new ValueWriter(out, ZoneOffset.UTC).names(shape);
    return out.toArray();
  }
}
