package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Pull;
import dev.spar.core.job.Job;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** A table as a footer describes it: a schema, and row groups that lie somewhere in a file. */
public final class ParquetTable {
  static final String WRITER = "Spar";

  private static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);
  private static final byte[] ENCRYPTED = "PARE".getBytes(US_ASCII);
  private static final int TRAILER_BYTES = 8;

  private final FileMetaData footer;
  private final Node.Struct schema;
  private final long rows;
  private volatile @Nullable Map<String, FieldStatistics> statistics;

  private ParquetTable(FileMetaData footer) {
    this.footer = footer;
    schema = SchemaReader.read(footer.getSchema());
    rows =
        footer.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).reduce(0, Math::addExact);
  }

  /** A table of row groups that a {@link TableWriter} has written. */
  public static ParquetTable of(ColumnType type, List<RowGroup> groups) {
    List<SchemaElement> elements = type.schema();
    long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
    FileMetaData footer = new FileMetaData(1, elements, rows, groups).setCreated_by(WRITER);
    for (SchemaElement element : elements) {
      if (element.isSetType()) {
        footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
      }
    }
    return new ParquetTable(footer);
  }

  /** The table of a whole Parquet file. */
  static ParquetTable read(FileBytes file) {
    return parse(footerOf(file), file);
  }

  static byte[] footerOf(FileBytes file) {
    long trailerAt = file.size() - TRAILER_BYTES;
    byte[] head = file.read(0, Math.min(MAGIC.length, file.size()));
    if (Arrays.equals(head, ENCRYPTED)) {
      throw new SplException(ErrorCode.UNSUPPORTED, file.file().name() + " is encrypted");
    } else if (!Arrays.equals(head, MAGIC)) {
      throw new SplException(ErrorCode.BAD_DATA, file.file().name() + " is not a Parquet file");
    }
    byte[] trailer = file.read(trailerAt, TRAILER_BYTES);
    if (!Arrays.equals(trailer, 4, TRAILER_BYTES, MAGIC, 0, MAGIC.length)) {
      throw file.cutShort();
    }
    int length = ByteBuffer.wrap(trailer).order(LITTLE_ENDIAN).getInt();
    return file.read(trailerAt - length, length);
  }

  /** The table that the bytes of a footer describe. */
  public static ParquetTable parse(byte[] footer, FileBytes file) {
    try {
      // The limit keeps a damaged count from being allocated.
      ParquetTable table =
          new ParquetTable(
              Util.readFileMetaData(
                  ByteBufferInputStream.wrap(ByteBuffer.wrap(footer)), footer.length));
      table.check(file);
      return table;
    } catch (SplException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw file.damaged("its footer cannot be read");
    }
  }

  private void check(FileBytes file) {
    List<Node.Leaf> leaves = schema.leaves();
    for (Node.Leaf leaf : leaves) {
      new PlainDecoder(leaf.element(), ZoneOffset.UTC).check();
    }
    for (RowGroup group : groups()) {
      if (group.getNum_rows() < 0
          || group.getColumnsSize() != leaves.size()
          || (leaves.isEmpty() && group.getNum_rows() > 0)) {
        throw file.damaged("a row group does not match the schema");
      }
      for (Node.Leaf leaf : leaves) {
        ColumnChunk chunk = group.getColumns().get(leaf.column());
        if (chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
          throw new SplException(
              ErrorCode.UNSUPPORTED,
              file.file().name() + " has columns that are encrypted or lie in other files");
        }
        ColumnMetaData meta = chunk.getMeta_data();
        if (meta.getType() != leaf.element().getType()
            || meta.getNum_values() < group.getNum_rows()) {
          throw file.damaged("a row group does not match the schema");
        }
      }
    }
  }

  public static byte[] magic() {
    return MAGIC.clone();
  }

  public byte[] footer() throws IOException {
    ByteOutput out = new ByteOutput(1024);
    Util.writeFileMetaData(footer, out);
    return out.toArray();
  }

  /** What ends a file, after a footer of this length. */
  public static byte[] trailer(int footerLength) {
    ByteBuffer trailer = ByteBuffer.allocate(TRAILER_BYTES).order(LITTLE_ENDIAN);
    return trailer.putInt(footerLength).put(MAGIC).array();
  }

  public Shape shape() {
    return schema.shape();
  }

  public long rows() {
    return rows;
  }

  public List<RowGroup> groups() {
    return footer.getRow_groups();
  }

  /** Of the fields that are not nested. */
  public Map<String, FieldStatistics> statistics(ZoneId zone) {
    Map<String, FieldStatistics> known = statistics;
    if (known == null) {
      known = new HashMap<>();
      for (int i = 0; i < shape().size(); i++) {
        known.putIfAbsent(
            shape().name(i),
            field(i) instanceof Node.Leaf leaf
                ? FooterStatistics.of(leaf, groups(), zone)
                : FieldStatistics.UNKNOWN);
      }
      statistics = Collections.unmodifiableMap(known);
    }
    return Objects.requireNonNull(statistics);
  }

  Node field(int position) {
    return schema.fields().get(position);
  }

  boolean isWrittenHere() {
    return WRITER.equals(footer.getCreated_by());
  }

  /** The morsels of some fields, which take the names in {@code shape}. There is at least one. */
  public Operator scan(
      FileBytes file, int[] fields, Shape shape, Narrowing narrowing, Execution run) {
    return new TableScan(file, this, fields, shape, narrowing, run);
  }

  /** Some fields of all the rows that a scan would give, at once. */
  public ColumnarRows load(FileBytes file, int[] fields, Narrowing narrowing, Job job) {
    return load(file, fields, narrowing, job, UnaryOperator.identity());
  }

  /** Likewise, keeping what a filter leaves of each morsel. */
  public ColumnarRows load(
      FileBytes file,
      int[] fields,
      Narrowing narrowing,
      Job job,
      UnaryOperator<ColumnarRows> filter) {
    Execution run = new Execution(job);
    Shape shape = Shape.of(FieldChoice.names(fields, shape()));
    List<ColumnarRows> parts = new ArrayList<>();
    try (Pull<ColumnarRows> morsels =
        run.read(
            scan(file, fields, shape, narrowing, run),
            batch -> filter.apply(ColumnarRows.of(batch)))) {
      for (ColumnarRows part = morsels.next(); part != null; part = morsels.next()) {
        parts.add(part);
      }
    }
    return ColumnarRows.concat(parts);
  }

  /** Whether by its statistics a row group may have rows in a range. */
  public boolean mayMeet(RowGroup group, KeyRange range) {
    if (!(field(shape().require(range.field())) instanceof Node.Leaf leaf)) {
      return true;
    }
    Statistics statistics = group.getColumns().get(leaf.column()).getMeta_data().getStatistics();
    return statistics == null
        || new Bounds(statistics, group.getNum_rows(), leaf, isWrittenHere())
            .mayMeet(List.of(range));
  }
}
