package dev.spar.core.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.StringsBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Random;

/** Columns of every kind, whose values are comparable and full of ties and edge cases. */
enum RandomColumns {
  SMALL_INTS,
  ASCENDING,
  LONGS,
  FLOATS,
  NUMBERS,
  TEMPORALS,
  BOOLEANS,
  DICTIONARY,
  PLAIN_TEXT,
  BOXED_TEXT,
  SEQUENCES,
  RECORDS;

  private static final String[] PIECES = {
    "", "a", "A", "b", "\0", "\u00e9", "\ue000", "\uffee", "\ud83d\ude00", "a long prefix"
  };
  private static final Object[] EDGE_FLOATS = {
    0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  Column make(int size, Random random) {
    boolean nulls = random.nextBoolean();
    Store store = new Store(Shape.of("k").withKey(0));
    for (int i = 0; i < 20; i++) {
      store.append(random.nextInt(10));
    }
    Object[] values = new Object[size];
    for (int i = 0; i < size; i++) {
      values[i] = (nulls && random.nextInt(6) == 0) ? null : value(i, store, random);
    }
    return (this == DICTIONARY || this == PLAIN_TEXT) ? coded(values) : Column.of(values);
  }

  private Object value(int row, Store store, Random random) {
    int small = random.nextInt(40) - 20;
    return switch (this) {
      case SMALL_INTS -> small;
      case ASCENDING -> row / 3;
      case LONGS -> pick(random, random.nextLong(), Long.MIN_VALUE, Long.MAX_VALUE, small);
      case FLOATS -> pick(random, random.nextGaussian(), small / 4.0, pick(random, EDGE_FLOATS));
      case NUMBERS -> pick(random, small, small / 2.0, BigDecimal.valueOf(small * 25L, 2));
      case TEMPORALS ->
          pick(random, LocalDate.ofEpochDay(small), LocalDate.ofEpochDay(small).atTime(row % 2, 0));
      case BOOLEANS -> small > 0;
      case DICTIONARY -> text(2, random);
      case PLAIN_TEXT, BOXED_TEXT -> text(6, random);
      case SEQUENCES ->
          pick(
              random,
              Seq.empty(),
              Seq.of(small % 3),
              Seq.of(small % 3, null),
              Seq.of(small % 3, text(1, random)));
      case RECORDS -> store.value(random.nextInt(store.size()));
    };
  }

  private static Object pick(Random random, Object... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String text(int mostPieces, Random random) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(mostPieces + 1); i > 0; i--) {
      text.append(PIECES[random.nextInt(PIECES.length)]);
    }
    return text.toString();
  }

  private Column coded(Object[] values) {
    StringsBuilder pool = new StringsBuilder();
    int[] codes = new int[values.length];
    for (int i = 0; i < codes.length; i++) {
      if (values[i] instanceof String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        codes[i] =
            this == DICTIONARY ? pool.intern(utf8, 0, utf8.length) : pool.add(utf8, 0, utf8.length);
      } else {
        codes[i] = -1;
      }
    }
    return new CodedColumn(pool.build(), codes, codes.length, Arrays.asList(values).contains(null));
  }
}
