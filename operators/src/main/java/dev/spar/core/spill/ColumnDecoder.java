package dev.spar.core.spill;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Pool;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Reads back what {@link ColumnEncoder} wrote. */
final class ColumnDecoder {
  private static final BlockLayout[] LAYOUTS = BlockLayout.values();

  private final Execution run;
  private final ByteBuffer in;
  private final List<Object> references;
  private final List<Column> read = new ArrayList<>();

  ColumnDecoder(Execution run, byte[] bytes, List<Object> references) {
    this.run = run;
    this.in = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    this.references = references;
  }

  Column[] decode() {
    return columns(in.getInt());
  }

  private Column[] columns(int count) {
    Column[] columns = new Column[count];
    for (int i = 0; i < count; i++) {
      columns[i] = column();
    }
    return columns;
  }

  private Column column() {
    BlockLayout layout = LAYOUTS[in.get()];
    int size = in.getInt();
    Column column =
        switch (layout) {
          case REPEATED -> read.get(size).share();
          case WORDS -> words(size);
          case DECIMALS -> decimals(size);
          case INSTANTS -> instants(size);
          case TEXT, ROWS, LISTS -> pooled(layout, size);
          case CODES -> coded((Pool) reference(), ints(size));
          case BOXED -> boxed(size);
        };
    if (layout != BlockLayout.REPEATED) {
      read.add(column);
    }
    return column;
  }

  private Column decimals(int size) {
    int scale = in.get();
    byte[] ownScales = in.get() == 0 ? null : bytes(size);
    return DecimalColumn.of(words(size), scale, ownScales);
  }

  private Column instants(int size) {
    ZoneId zone = zone();
    return new InstantColumn(words(size), zone);
  }

  private ZoneId zone() {
    return ZoneId.of(new String(bytes(in.getInt()), US_ASCII));
  }

  private WordColumn words(int size) {
    Type type = Type.ofTag(in.get());
    byte[] tags = in.get() == 0 ? null : bytes(size);
    long[] words = new long[size];
    in.asLongBuffer().get(words);
    in.position(in.position() + Long.BYTES * size);
    return new WordColumn(type, words, size, tags);
  }

  private Column pooled(BlockLayout layout, int size) {
    int used = in.getInt();
    int[] codes = used < size ? ints(size) : null;
    Pool pool;
    if (layout == BlockLayout.ROWS) {
      Shape shape = (Shape) reference();
      pool = new Store(shape, columns(shape.size()), used).ownedBy(run);
    } else {
      boolean flag = in.get() != 0;
      int[] offsets = ints(used + 1);
      pool =
          layout == BlockLayout.TEXT
              ? new Strings(bytes(offsets[used]), offsets, used, flag)
              : new Lists(column(), offsets, used, flag);
    }
    return codes == null ? CodedColumn.allOf(pool) : coded(pool, codes);
  }

  private static Column coded(Pool pool, int[] codes) {
    int signs = 0;
    for (int code : codes) {
      signs |= code;
    }
    return new CodedColumn(pool, codes, codes.length, signs < 0);
  }

  private Column boxed(int size) {
    ColumnBuilder values = new ColumnBuilder(size);
    for (int i = 0; i < size; i++) {
      Type type = Type.ofTag(in.get());
      if (type.isWord()) {
        values.addWord(type, in.getLong());
      } else {
        values.add(object(type));
      }
    }
    return values.build();
  }

  private Object object(Type type) {
    if (type == Type.STRING) {
      char[] text = new char[in.getInt()];
      for (int at = 0; at < text.length; at++) {
        text[at] = in.getChar();
      }
      return new String(text);
    }
    if (type == Type.DECIMAL) {
      int scale = in.getInt();
      return new BigDecimal(new BigInteger(bytes(in.getInt())), scale);
    }
    if (type == Type.INSTANT) {
      return Instants.of(in.getLong(), zone());
    }
    if (type == Type.RECORD) {
      return ((Store) reference()).value(in.getInt());
    }
    return type == Type.BLOB ? bytes(in.getInt()) : reference();
  }

  private Object reference() {
    return references.get(in.getInt());
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    in.get(bytes);
    return bytes;
  }

  private int[] ints(int count) {
    int[] values = new int[count];
    in.asIntBuffer().get(values);
    in.position(in.position() + Integer.BYTES * count);
    return values;
  }
}
