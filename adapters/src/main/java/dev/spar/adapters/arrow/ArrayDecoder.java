package dev.spar.adapters.arrow;

import static org.apache.arrow.flatbuf.Type.Binary;
import static org.apache.arrow.flatbuf.Type.BinaryView;
import static org.apache.arrow.flatbuf.Type.FixedSizeBinary;
import static org.apache.arrow.flatbuf.Type.FixedSizeList;
import static org.apache.arrow.flatbuf.Type.Int;
import static org.apache.arrow.flatbuf.Type.LargeBinary;
import static org.apache.arrow.flatbuf.Type.LargeList;
import static org.apache.arrow.flatbuf.Type.LargeListView;
import static org.apache.arrow.flatbuf.Type.LargeUtf8;
import static org.apache.arrow.flatbuf.Type.List;
import static org.apache.arrow.flatbuf.Type.ListView;
import static org.apache.arrow.flatbuf.Type.Map;
import static org.apache.arrow.flatbuf.Type.Null;
import static org.apache.arrow.flatbuf.Type.RunEndEncoded;
import static org.apache.arrow.flatbuf.Type.Struct_;
import static org.apache.arrow.flatbuf.Type.Union;
import static org.apache.arrow.flatbuf.Type.Utf8;
import static org.apache.arrow.flatbuf.Type.Utf8View;

import dev.spar.adapters.binary.StoredText;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Pool;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;

/** Turns one stored array into a column. Texts and nested layouts are read here. */
final class ArrayDecoder {
  private static final int VIEW_BYTES = 16;
  private static final int LONGEST_INLINE = 12;

  private final StoredArray array;
  private final InputField field;
  private final ArrowInput in;
  private final Map<Long, Column> dictionaries;
  private final int size;
  private final WordDecoder fixed;

  private ArrayDecoder(StoredArray array, ArrowInput in, Map<Long, Column> dictionaries) {
    this.array = array;
    this.in = in;
    this.dictionaries = dictionaries;
    field = array.field();
    size = in.claim(array.length(), Long.BYTES);
    fixed = new WordDecoder(array, in, size);
  }

  static Column decode(StoredArray array, ArrowInput in, Map<Long, Column> dictionaries) {
    return new ArrayDecoder(array, in, dictionaries).column();
  }

  /** The columns of a batch or a struct, each of which must have at least that many rows. */
  static Column[] decode(
      List<StoredArray> arrays, int rows, ArrowInput in, Map<Long, Column> dictionaries) {
    Column[] columns = new Column[arrays.size()];
    for (int i = 0; i < columns.length; i++) {
      Column whole = decode(arrays.get(i), in, dictionaries);
      Objects.checkFromToIndex(0, rows, whole.size());
      columns[i] = whole.size() == rows ? whole : whole.slice(0, rows);
    }
    return columns;
  }

  private Column column() {
    if (field.encoded()) {
      return lookedUp();
    }
    return switch (field.kind()) {
      case Null -> Column.nulls(size);
      case Utf8, Binary -> bytes(offsets(Integer.SIZE), array.buffer(2));
      case LargeUtf8, LargeBinary -> bytes(offsets(Long.SIZE), array.buffer(2));
      case FixedSizeBinary ->
          bytes(multiples(field.type(new FixedSizeBinary()).byteWidth()), array.buffer(1));
      case Utf8View, BinaryView -> views();
      case List, Map -> lists(offsets(Integer.SIZE), child(0));
      case LargeList -> lists(offsets(Long.SIZE), child(0));
      case FixedSizeList -> lists(multiples(field.type(new FixedSizeList()).listSize()), child(0));
      case ListView -> listViews(Integer.SIZE);
      case LargeListView -> listViews(Long.SIZE);
      case Struct_ ->
          coded(
              new Store(
                  InputField.shapeOf(field.children()),
                  decode(array.children(), size, in, dictionaries),
                  size));
      case Union -> union(field.type(new Union()));
      case RunEndEncoded -> runs();
      default -> fixed.column();
    };
  }

  private Column child(int index) {
    return decode(array.children().get(index), in, dictionaries);
  }

  private int[] indexes(IntUnaryOperator ofRow) {
    int[] indexes = new int[size];
    Arrays.setAll(indexes, i -> fixed.isNull(i) ? -1 : ofRow.applyAsInt(i));
    return indexes;
  }

  private Column coded(Pool pool) {
    return !array.hasNulls()
        ? CodedColumn.allOf(pool)
        : new CodedColumn(pool, indexes(i -> i), size, true);
  }

  /** Where each value starts, and then where the last one ends. They ascend from 0 or more. */
  private int[] offsets(int bits) {
    int[] offsets = new int[size + 1];
    long[] stored = WordDecoder.signed(array.buffer(1), bits, size == 0 ? 0 : size + 1);
    for (int i = 0; i < stored.length; i++) {
      Objects.checkFromToIndex(i == 0 ? 0 : stored[i - 1], stored[i], Integer.MAX_VALUE);
      offsets[i] = (int) stored[i];
    }
    return offsets;
  }

  private int[] multiples(int width) {
    int[] offsets = new int[size + 1];
    Objects.checkIndex(width, Integer.MAX_VALUE);
    Arrays.setAll(offsets, i -> Math.multiplyExact(i, width));
    return offsets;
  }

  /** Makes offsets count from the first, which it returns. */
  private int rebase(int[] offsets, int available) {
    int first = Objects.checkFromToIndex(offsets[0], offsets[size], available);
    for (int i = 0; first > 0 && i <= size; i++) {
      offsets[i] -= first;
    }
    return first;
  }

  private Column bytes(int[] offsets, ByteBuffer data) {
    int first = rebase(offsets, data.remaining());
    byte[] bytes = new byte[in.claim(offsets[size], 1)];
    data.get(first, bytes);
    return textOrBlobs(bytes, offsets);
  }

  private Column textOrBlobs(byte[] bytes, int[] offsets) {
    return field.kind() == Utf8 || field.kind() == LargeUtf8 || field.kind() == Utf8View
        ? coded(StoredText.strings(bytes, offsets))
        : fixed.boxed(i -> Arrays.copyOfRange(bytes, offsets[i], offsets[i + 1]));
  }

  /** A view has a length, and then a short value itself, or a prefix, a buffer and an offset. */
  private Column views() {
    ByteBuffer views = array.buffer(1);
    int[] offsets = ends(i -> views.getInt(VIEW_BYTES * i));
    byte[] bytes = new byte[in.claim(offsets[size], 1)];
    ByteBuffer[] data = new ByteBuffer[array.buffers().size()];
    for (int i = 0; i < size; i++) {
      int length = offsets[i + 1] - offsets[i];
      if (length > LONGEST_INLINE) {
        int buffer = 2 + Objects.checkIndex(views.getInt(VIEW_BYTES * i + 8), data.length);
        if (data[buffer] == null) {
          data[buffer] = array.buffer(buffer);
          in.claim(data[buffer].remaining(), 1);
        }
        data[buffer].get(views.getInt(VIEW_BYTES * i + 12), bytes, offsets[i], length);
      } else if (length > 0) {
        views.get(VIEW_BYTES * i + 4, bytes, offsets[i], length);
      }
    }
    return textOrBlobs(bytes, offsets);
  }

  /** The offsets of values of these lengths, end to end. */
  private int[] ends(IntUnaryOperator length) {
    int[] offsets = new int[size + 1];
    for (int i = 0; i < size; i++) {
      int own = fixed.isNull(i) ? 0 : Objects.checkIndex(length.applyAsInt(i), Integer.MAX_VALUE);
      offsets[i + 1] = Math.addExact(offsets[i], own);
    }
    return offsets;
  }

  /** Lists of structs, and so maps, are tables. */
  private Column lists(int[] offsets, Column all) {
    int first = rebase(offsets, all.size());
    Column items = all.slice(first, first + offsets[size]);
    return coded(
        new Lists(items, offsets, size, items.store() != null && !items.mayHold(Type.NULL)));
  }

  private Column listViews(int bits) {
    long[] starts = fixed.words(bits);
    long[] lengths = WordDecoder.signed(array.buffer(2), bits, size);
    int[] offsets = ends(i -> Math.toIntExact(lengths[i]));
    Column items = child(0);
    int[] picked = new int[in.claim(offsets[size], Integer.BYTES + Long.BYTES)];
    for (int i = 0; i < size; i++) {
      for (int at = offsets[i]; at < offsets[i + 1]; at++) {
        picked[at] = (int) Objects.checkIndex(starts[i] + at - offsets[i], items.size());
      }
    }
    return lists(offsets, items.gather(picked));
  }

  private Column union(Union type) {
    Column[] parts = new Column[array.children().size()];
    int[] partOfId = Ints.range(0, Byte.MAX_VALUE + 1);
    int[] starts = new int[parts.length + 1];
    for (int part = 0; part < parts.length; part++) {
      parts[part] = child(part);
      partOfId[part < type.typeIdsLength() ? type.typeIds(part) : part] = part;
      starts[part + 1] = Math.addExact(starts[part], parts[part].size());
    }
    ByteBuffer ids = array.buffer(0);
    long[] places = type.mode() == UnionMode.Dense ? fixed.words(Integer.SIZE) : null;
    int[] picked =
        indexes(
            i -> {
              int part = partOfId[ids.get(i)];
              return starts[part]
                  + Objects.checkIndex(places == null ? i : (int) places[i], parts[part].size());
            });
    return Columns.concat(Arrays.asList(parts)).gather(picked);
  }

  private Column runs() {
    Column values = child(1);
    if (!(child(0) instanceof WordColumn ends)) {
      throw new IllegalArgumentException();
    }
    int[] picked = new int[size];
    for (int run = 0, from = 0; from < size; run++) {
      int to = Math.toIntExact(Math.min(size, ends.words()[run]));
      Arrays.fill(picked, from, to, Objects.checkIndex(run, values.size()));
      from = to;
    }
    return values.gather(picked);
  }

  /** A column of nulls may come before its dictionary. */
  private Column lookedUp() {
    Column known = dictionaries.get(field.stored().dictionary().id());
    Column values = known != null ? known : decode(StoredArray.none(field), in, dictionaries);
    Int type = field.stored().dictionary().indexType();
    int bits = type == null ? Integer.SIZE : type.bitWidth();
    long mask = type == null || type.isSigned() ? -1 : -1L >>> (Long.SIZE - bits);
    long[] codes = fixed.words(bits);
    return values.gather(indexes(i -> (int) Objects.checkIndex(codes[i] & mask, values.size())));
  }
}
