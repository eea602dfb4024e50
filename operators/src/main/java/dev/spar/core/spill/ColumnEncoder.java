package dev.spar.core.spill;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.InstantColumn;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Materializer;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Store;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Turns the columns of one block into bytes, which {@link ColumnDecoder} reads. */
final class ColumnEncoder {
  /** Records nested deeper than this, as in a cycle, stay in memory. */
  private static final int DEEPEST = 16;

  private final Execution run;
  private final List<Object> references = new ArrayList<>(1);
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>(2);
  private final IdentityHashMap<Column, Integer> written = new IdentityHashMap<>();
  private ByteBuffer out = ByteBuffer.allocate(0);
  private int columnsWritten;

  ColumnEncoder(Execution run) {
    this.run = run;
  }

  /** The bytes, up to the buffer's position. */
  ByteBuffer encode(Column[] columns) {
    long values = 0;
    for (Column column : columns) {
      Store store = column.store();
      values +=
          (long) column.size() * (store != null && isTemporary(column) ? store.shape().size() : 1);
    }
    pinCommon(columns, run);
    room(Long.BYTES * values + 256).putInt(columns.length);
    for (Column column : columns) {
      put(column, 0);
    }
    return out;
  }

  /** What the bytes refer to by number. */
  List<Object> references() {
    return references;
  }

  /**
   * Keeps in memory the records that two columns reach, since each would write a copy of its own.
   */
  static void pinCommon(Column[] columns, Execution run) {
    Map<Store, Column> firstHolders = new HashMap<>();
    for (Column column : columns) {
      pinCommon(column, column, firstHolders, run);
    }
  }

  /**
   * @param holder the column itself, or the outermost column of lists around it
   */
  private static void pinCommon(
      Column column, Column holder, Map<Store, Column> firstHolders, Execution run) {
    Lists lists = Lists.behind(column);
    Store store = column.store();
    if (lists != null) {
      pinCommon(lists.items(), holder, firstHolders, run);
    } else if (store == null) {
      Materializer.pinTables(column, run);
    } else if (store.owner() == run) {
      Column first = firstHolders.putIfAbsent(store, holder);
      if (first != null && first != holder) {
        Materializer.handOver(column, run, null);
      }
      for (int field = 0; first == null && field < store.shape().size(); field++) {
        pinCommon(store.column(field), store.column(field), firstHolders, run);
      }
    }
  }

  private void put(Column column, int depth) {
    Integer earlier = written.get(column);
    if (earlier != null) {
      begin(BlockLayout.REPEATED, earlier);
      return;
    }
    if (column instanceof WordColumn words) {
      begin(BlockLayout.WORDS, column.size());
      putWords(words);
    } else if (column instanceof DecimalColumn decimals) {
      putDecimals(decimals);
    } else if (column instanceof InstantColumn instants) {
      begin(BlockLayout.INSTANTS, column.size());
      putZone(instants.zone());
      putWords(instants.physical());
    } else if (column instanceof CodedColumn coded) {
      putCoded(coded, depth);
    } else {
      boolean refers = column.mayHold(Type.RECORD) || column.mayHold(Type.SEQUENCE);
      Column kept = refers ? run.keep(column) : column;
      if (kept instanceof CodedColumn coded) {
        putCoded(coded, depth);
      } else {
        putBoxed(kept);
      }
    }
    written.put(column, columnsWritten++);
  }

  private void putWords(WordColumn column) {
    int size = column.size();
    byte[] tags = column.tags();

    room(2 + 9L * size)
        .put(size == 0 ? 0 : column.typeAt(0).tag())
        .put((byte) (tags == null ? 0 : 1));
    if (tags != null) {
      out.put(tags, 0, size);
    }
    out.asLongBuffer().put(column.words(), 0, size);
    out.position(out.position() + Long.BYTES * size);
  }

  private void putDecimals(DecimalColumn column) {
    byte[] ownScales = column.ownScales();
    begin(BlockLayout.DECIMALS, column.size());
    room(2L + column.size()).put((byte) column.scale()).put((byte) (ownScales == null ? 0 : 1));
    if (ownScales != null) {
      out.put(ownScales, 0, column.size());
    }
    putWords(column.physical());
  }

  private void putZone(ZoneId zone) {
    putBytes(zone.getId().getBytes(US_ASCII));
  }

  private void putCoded(CodedColumn column, int depth) {
    Lists lists = Lists.behind(column);
    if (column.pool() instanceof Strings strings) {
      putText(column, strings);
    } else if (depth == DEEPEST || !isTemporary(column)) {
      begin(BlockLayout.CODES, column.size());
      putReference(column.pool());
      putInts(column.codes(), column.size());
    } else if (lists != null) {
      begin(BlockLayout.LISTS, column.size());
      int[] used = putCodes(column, true);
      Lists picked = lists.pick(new CodedColumn(lists, used, used.length, false), 0, used.length);
      room(1).put((byte) (lists.holdsTables() ? 1 : 0));
      putInts(picked.offsets(), used.length + 1);
      put(picked.items(), depth + 1);
    } else {
      Store store = (Store) column.pool();
      begin(BlockLayout.ROWS, column.size());
      int[] used = putCodes(column, true);
      putReference(store.shape());
      // A column that is two fields stays one, and so do its records.
      IdentityHashMap<Column, Column> picked = new IdentityHashMap<>();
      for (int field = 0; field < store.shape().size(); field++) {
        Column values = store.column(field);
        put(
            column.isWholePool() ? values : picked.computeIfAbsent(values, all -> all.gather(used)),
            depth + 1);
      }
    }
  }

  private boolean isTemporary(Column column) {
    Lists lists = Lists.behind(column);
    Store store = column.store();
    return lists != null ? isTemporary(lists.items()) : store != null && store.owner() == run;
  }

  private void putText(CodedColumn column, Strings strings) {
    begin(BlockLayout.TEXT, column.size());
    boolean dictionary = strings.isDictionary() && strings.size() <= column.size();
    int[] used = putCodes(column, dictionary);
    int[] offsets = new int[used.length + 1];
    for (int i = 0; i < used.length; i++) {
      offsets[i + 1] = Math.addExact(offsets[i], strings.end(used[i]) - strings.start(used[i]));
    }
    room(1).put((byte) (dictionary ? 1 : 0));
    putInts(offsets, offsets.length);
    byte[] bytes = room(offsets[used.length]).array();
    int start = out.position();
    for (int i = 0; i < used.length; i++) {
      int length = offsets[i + 1] - offsets[i];
      System.arraycopy(strings.bytes(), strings.start(used[i]), bytes, start + offsets[i], length);
    }
    out.position(start + offsets[used.length]);
  }

  /**
   * Numbers the pool's values afresh as they appear, and returns their old codes.
   *
   * @param once whether a value that appears twice must keep one code
   */
  private int[] putCodes(CodedColumn column, boolean once) {
    int size = column.size();
    int[] old = column.codes();
    boolean mayRepeat = once && column.explicitCodes() != null;
    int[] knownPlusOne = new int[mayRepeat ? column.pool().size() : 0];
    int[] codes = new int[size];
    Ints used = new Ints(size);
    for (int i = 0; i < size; i++) {
      int code = old[i];
      if (code < 0 || (mayRepeat && knownPlusOne[code] > 0)) {
        codes[i] = code < 0 ? -1 : knownPlusOne[code] - 1;
      } else {
        codes[i] = used.size();
        used.add(code);
        if (mayRepeat) {
          knownPlusOne[code] = used.size();
        }
      }
    }
    room(Integer.BYTES).putInt(used.size());
    if (used.size() < size) {
      putInts(codes, size);
    }
    return used.toArray();
  }

  private void putBoxed(Column column) {
    begin(BlockLayout.BOXED, column.size());
    for (int i = 0; i < column.size(); i++) {
      Object value = column.get(i);
      Type type = Type.of(value);
      room(1 + Long.BYTES).put(type.tag());
      if (value == null || type.isWord()) {
        out.putLong(type.word(value));
      } else if (value instanceof String text) {
        room(Integer.BYTES + 2L * text.length()).putInt(text.length());
        for (int at = 0; at < text.length(); at++) {
          out.putChar(text.charAt(at));
        }
      } else if (value instanceof BigDecimal decimal) {
        out.putInt(decimal.scale());
        putBytes(decimal.unscaledValue().toByteArray());
      } else if (value instanceof ZonedDateTime instant) {
        out.putLong(Instants.micros(instant));
        putZone(instant.getZone());
      } else if (value instanceof byte[] blob) {
        putBytes(blob);
      } else if (value instanceof Rec record) {
        putReference(record.store());
        room(Integer.BYTES).putInt(record.row());
      } else {
        putReference(value);
      }
    }
  }

  private void begin(BlockLayout layout, int number) {
    room(1 + Integer.BYTES).put((byte) layout.ordinal()).putInt(number);
  }

  private void putReference(Object value) {
    int number = numbers.computeIfAbsent(value, absent -> references.size());
    if (number == references.size()) {
      references.add(value);
    }
    room(Integer.BYTES).putInt(number);
  }

  private void putBytes(byte[] bytes) {
    room((long) Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
  }

  private void putInts(int[] values, int count) {
    room((long) Integer.BYTES * count).asIntBuffer().put(values, 0, count);
    out.position(out.position() + Integer.BYTES * count);
  }

  private ByteBuffer room(long bytes) {
    if (bytes > out.remaining()) {
      long capacity = Math.max(out.position() + bytes, out.capacity() * 3L / 2);
      if (capacity > Integer.MAX_VALUE - 8) {
        throw SplException.outOfMemory();
      }
      out = ByteBuffer.allocate((int) capacity).order(ByteOrder.nativeOrder()).put(out.flip());
    }
    return out;
  }
}
