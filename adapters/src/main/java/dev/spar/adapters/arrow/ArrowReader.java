package dev.spar.adapters.arrow;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.job.Job;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Supplier;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Follows the messages of a stream, or those that a file's footer lists. */
public final class ArrowReader {
  static final byte[] MAGIC = "ARROW1".getBytes(US_ASCII);

  /** What stands before the length of each message. */
  static final int CONTINUATION = -1;

  private final ArrowInput in;
  private final List<InputField> fields = new ArrayList<>();
  private final Map<Long, InputField> dictionaryFields = new HashMap<>();
  private Map<Long, Column> dictionaries = Map.of();
  private ValueForm form = ValueForm.TABLE;

  /** Where a file's remaining messages start; null for a stream. */
  private @Nullable Queue<Long> blocks;

  private long position;
  private boolean ended;

  private ArrowReader(ArrowInput in) {
    this.in = in;
    Schema schema = hasMagicAt(0) ? readFooter() : readSchemaMessage();
    if (schema.endianness() != Endianness.Little) {
      throw in.damaged("it is big-endian");
    }
    for (int i = 0; i < schema.fieldsLength(); i++) {
      fields.add(InputField.of(schema.fields(i), 0, in, dictionaryFields));
    }
    if (schema.customMetadataLength() > 0 && ValueForm.KEY.equals(schema.customMetadata(0).key())) {
      form = ValueForm.valueOf(schema.customMetadata(0).value());
    }
  }

  static ArrowReader open(ArrowInput in) {
    return in.checked(() -> new ArrowReader(in));
  }

  /**
   * The value that a whole stream or file stands for: a table, unless it has another {@link
   * ValueForm}.
   *
   * @param bytes backed by an array, to which the result does not refer
   */
  public static @Nullable Object value(String name, ByteBuffer bytes, Job job) {
    ArrowInput in = ArrowInput.of(name, bytes, job);
    ArrowReader reader = open(in);
    int[] all = Ints.range(0, reader.fields.size());
    List<ColumnarRows> parts = new ArrayList<>();
    for (var next = reader.next(all, in); next != null; next = reader.next(all, in)) {
      parts.add(next.get());
    }
    ColumnarRows rows = parts.isEmpty() ? reader.none(all) : ColumnarRows.concat(parts);
    boolean plain = reader.form == ValueForm.SEQUENCE || reader.form == ValueForm.VALUE;
    Seq members = plain && all.length == 1 ? new Seq(rows.column(0)) : rows.toTable(reader.shape());
    if (reader.form == ValueForm.TABLE || reader.form == ValueForm.SEQUENCE || rows.size() > 1) {
      return members;
    }
    return members.isEmpty() ? null : members.get(0);
  }

  /** Where the last message ended. */
  long position() {
    return position;
  }

  Shape shape() {
    return InputField.shapeOf(fields);
  }

  /** No rows, in columns that know their types. */
  ColumnarRows none(int[] wanted) {
    return decode(fields.stream().map(StoredArray::none).toList(), wanted, 0, in, Map.of());
  }

  /**
   * Moves past the next batch, and gives the work of decoding some of its fields, which any thread
   * may do; null at the end.
   *
   * @param budget the input, as it counts the memory for this batch
   */
  @Nullable Supplier<ColumnarRows> next(int[] wanted, ArrowInput budget) {
    return in.<@Nullable Supplier<ColumnarRows>>checked(
        () -> {
          Message message = nextMessage();
          while (message != null && message.headerType() == MessageHeader.DictionaryBatch) {
            readDictionary(message, budget);
            message = nextMessage();
          }
          if (message == null) {
            return null;
          } else if (message.headerType() != MessageHeader.RecordBatch) {
            throw in.damaged("a message is out of place");
          }
          RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
          List<StoredArray> arrays = arrays(fields, batch, message, budget);
          long rows = batch.length();
          Map<Long, Column> current = dictionaries;
          return () -> decode(arrays, wanted, rows, budget, current);
        });
  }

  private static ColumnarRows decode(
      List<StoredArray> arrays,
      int[] wanted,
      long rows,
      ArrowInput in,
      Map<Long, Column> dictionaries) {
    List<StoredArray> chosen = Arrays.stream(wanted).mapToObj(arrays::get).toList();
    int size = in.claim(rows, Integer.BYTES);
    return in.checked(
        () -> new ColumnarRows(ArrayDecoder.decode(chosen, size, in, dictionaries), size));
  }

  private List<StoredArray> arrays(
      List<InputField> of, RecordBatch batch, Message last, ArrowInput budget) {
    return StoredArray.of(of, batch, position - last.bodyLength(), last.bodyLength(), budget);
  }

  private boolean hasMagicAt(long at) {
    return in.read(at, MAGIC.length).equals(ByteBuffer.wrap(MAGIC));
  }

  private Schema readSchemaMessage() {
    Message first = nextMessage();
    if (first == null || first.headerType() != MessageHeader.Schema) {
      throw in.damaged("it does not start with a schema");
    }
    return (Schema) first.header(new Schema());
  }

  private Schema readFooter() {
    long end = in.size() - MAGIC.length - Integer.BYTES;
    if (!hasMagicAt(end + Integer.BYTES)) {
      throw in.damaged("it is cut short");
    }
    int length = in.read(end, Integer.BYTES).getInt();
    Footer footer = Footer.getRootAsFooter(in.read(end - length, length));
    Queue<Long> starts = new ArrayDeque<>();
    for (int i = 0; i < footer.dictionariesLength(); i++) {
      starts.add(footer.dictionaries(i).offset());
    }
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      starts.add(footer.recordBatches(i).offset());
    }
    blocks = starts;
    return footer.schema();
  }

  /** A stream must have its end marker, or one that was cut between messages would look whole. */
  private @Nullable Message nextMessage() {
    if (ended || (blocks != null && blocks.isEmpty())) {
      return null;
    }
    position = blocks == null ? position : blocks.remove();
    ByteBuffer prefix = in.read(position, 2 * Integer.BYTES);
    if (prefix.getInt() != CONTINUATION) {
      throw in.damaged("there is no message at byte " + position);
    }
    int length = prefix.getInt();
    position += prefix.position();
    if (length == 0) {
      if (position < in.size()) {
        throw in.damaged("more follows its end");
      }
      ended = true;
      return null;
    }
    Message message = Message.getRootAsMessage(in.read(position, length));
    position += length;
    if (message.bodyLength() < 0 || message.bodyLength() > in.size() - position) {
      throw in.damaged("it is cut short");
    }
    position += message.bodyLength();
    return message;
  }

  /** Batches that are still to be decoded keep the dictionaries that they came under. */
  private void readDictionary(Message message, ArrowInput budget) {
    DictionaryBatch batch = (DictionaryBatch) message.header(new DictionaryBatch());
    InputField field = Objects.requireNonNull(dictionaryFields.get(batch.id()));
    Column values =
        ArrayDecoder.decode(
            arrays(List.of(field), batch.data(), message, budget).get(0), budget, dictionaries);
    Column before = batch.isDelta() ? dictionaries.get(batch.id()) : null;
    dictionaries = new HashMap<>(dictionaries);
    dictionaries.put(
        batch.id(), interned(before == null ? values : Columns.concat(before, values)));
  }

  /** Arrow's dictionaries may repeat a string, which Spar's must not. */
  private static Column interned(Column values) {
    if (!(values instanceof CodedColumn text && text.pool() instanceof Strings pool)) {
      return values;
    }
    StringsBuilder distinct = new StringsBuilder();
    int[] codes = new int[values.size()];
    for (int i = 0; i < codes.length; i++) {
      int code = text.code(i);
      codes[i] = code < 0 ? -1 : distinct.intern(pool.bytes(), pool.start(code), pool.end(code));
    }
    return new CodedColumn(distinct.build(), codes, codes.length, values.mayHold(Type.NULL));
  }
}
