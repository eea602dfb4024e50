package dev.spar.adapters.btx;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.FieldName;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The records of a {@code .btx} file, or of some of its blocks. */
public final class BtxSource implements Source {
  private static final int FIRST_RECORD_BYTES = 1;

  /** Chooses blocks once the file is open: the first, and the one after the last. */
  private interface Choice {
    int[] blocks(FileBytes file, Header header);
  }

  private final DataFile file;
  private final List<FieldName> listed;
  private final @Nullable List<String> kept;
  private final Choice choice;
  private final String part;

  private BtxSource(
      DataFile file,
      List<FieldName> listed,
      @Nullable List<String> kept,
      Choice choice,
      String part) {
    this.file = file;
    this.listed = listed;
    this.kept = kept;
    this.choice = choice;
    this.part = part;
  }

  /** Segment {@code segment}, from 1, of so many; the last segments take the spare blocks. */
  public static BtxSource of(DataFile file, List<FieldName> fields, int segment, int segments) {
    Choice choice =
        (bytes, header) -> {
          int blocks = header.index().blocks();
          return new int[] {
            blocksBefore(segment - 1, segments, blocks), blocksBefore(segment, segments, blocks)
          };
        };
    String part = segments == 1 ? "" : ", segment " + segment + " of " + segments;
    return new BtxSource(file, fields, null, choice, part);
  }

  private static int blocksBefore(int segment, int segments, int blocks) {
    if (blocks < segments) {
      return Math.min(segment, blocks);
    }
    return segment * (blocks / segments) + Math.max(0, segment - (segments - blocks % segments));
  }

  /**
   * The blocks of an ordered file that may hold a range, judged by their first records.
   *
   * @param place for a table of one record: below zero if it lies before the range, above if after
   */
  public static BtxSource searched(DataFile file, ToIntFunction<Seq> place) {
    Choice choice =
        (bytes, header) -> {
          IntUnaryOperator placeOf = block -> place.applyAsInt(firstRecord(bytes, header, block));
          int blocks = header.index().blocks();
          int from = firstAfter(0, blocks, block -> placeOf.applyAsInt(block) >= 0) - 1;
          return new int[] {from, firstAfter(from, blocks, block -> placeOf.applyAsInt(block) > 0)};
        };
    return new BtxSource(file, List.of(), null, choice, ", searched by blocks");
  }

  private static int firstAfter(int from, int to, IntPredicate reached) {
    int low = from + 1;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (reached.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private static Seq firstRecord(FileBytes file, Header header, int block) {
    byte[] bytes =
        BlockScan.wholeRecords(
            file, header, header.startOf(block), header.end(), FIRST_RECORD_BYTES);
    ValueReader values = new ValueReader(file, bytes);
    @Nullable Object[] record = new Object[header.shape().size()];
    for (int field = 0; field < record.length; field++) {
      record[field] = values.read();
    }
    return Seq.table(Rec.of(header.shape(), record).store());
  }

  @Override
  public Operator scan(Execution run) {
    return FileBytes.scan(
        file,
        bytes -> {
          Header header = Header.read(bytes);
          int[] blocks = choice.blocks(bytes, header);
          return new BlockScan(bytes, header, positions(header), blocks[0], blocks[1], run);
        });
  }

  private int[] positions(Header header) {
    return header.shape().size() == 0
        ? new int[0]
        : FieldChoice.positions(listed, kept, header.shape());
  }

  @Override
  public String describe() {
    return "btx "
        + file.name()
        + part
        + (kept != null ? " " + kept : listed.isEmpty() ? "" : " " + listed);
  }

  @Override
  public long estimatedRows() {
    return file.estimatedBytes() / 32;
  }

  @Override
  public List<String> fields() {
    try (FileBytes bytes = FileBytes.open(file)) {
      Header header = Header.read(bytes);
      return FieldChoice.names(positions(header), header.shape());
    }
  }

  @Override
  public Source withFields(List<String> names) {
    return new BtxSource(file, listed, List.copyOf(names), choice, part);
  }
}
