package dev.spar.core.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.ValueKey;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares ids with those that a plain map gives under {@code ==}. */
class KeyTableTest {
  private final Random random = new Random(1);

  @Test
  void integersMoveBetweenDenseAndSparse() {
    check(
        1, batch -> column(() -> batch < 5 ? random.nextInt(50) : random.nextInt(40_000) - 9_000));
    check(1, batch -> column(() -> batch % 7 == 6 ? random.nextLong() : random.nextInt(300)));
  }

  @Test
  void aFewIntegersThatAreSoughtOften() {
    check(1, batch -> column(() -> random.nextInt(5 + batch) * 97 - 300));
  }

  @Test
  void integersAtTheEndsOfTheRange() {
    check(1, batch -> column(() -> Long.MAX_VALUE - random.nextInt(40)));
    check(1, batch -> column(() -> Long.MIN_VALUE + random.nextInt(40)));
    check(1, batch -> column(() -> Long.MAX_VALUE - 5 + random.nextInt(batch + 1)));
  }

  @Test
  void equalValuesOfDifferentTypesMatch() {
    Store store = new Store(Shape.of("a"), new Column[] {Column.of(1, 1)}, 2);
    LocalDate day = LocalDate.of(2020, 1, 2);
    Object[] values = {
      null,
      0,
      -0.0,
      1,
      1L,
      1.0,
      new BigDecimal("1.00"),
      0.5,
      new BigDecimal("0.50"),
      0.1,
      new BigDecimal("0.1"),
      Double.NaN,
      true,
      false,
      "1",
      "",
      day,
      day.atStartOfDay(),
      day.atTime(1, 0),
      store.value(0),
      store.value(1),
      Seq.of(1),
      Seq.of(1.0),
      Seq.empty()
    };
    check(2, batch -> column(() -> values[random.nextInt(values.length)]));
  }

  @Test
  void stringsMatchHoweverTheyAreHeld() {
    Supplier<Object> text = () -> random.nextInt(9) == 0 ? "?" : "é" + random.nextInt(500);
    check(
        1,
        batch ->
            batch % 3 == 0
                ? column(() -> random.nextInt(9) == 0 ? "\ud800" : text.get())
                : coded(column(text), batch % 3 == 1));
  }

  @Test
  void manyStrings() {
    Supplier<Object> text = () -> "s" + random.nextInt(40_000);
    check(1, batch -> column(text));
    check(1, batch -> coded(column(text), false));
  }

  @Test
  void severalKeysThatKeepGrowing() {
    check(3, batch -> column(() -> random.nextInt(1 + batch * batch)));
  }

  @Test
  void keysTooWideForOneWord() {
    check(9, batch -> column(() -> random.nextInt(1 + batch * batch * batch)));
  }

  @Test
  void floatsAndDatetimesMatchIntegersAndDates() {
    LocalDate day = LocalDate.of(1969, 12, 1);
    double otherNan = Double.longBitsToDouble(0x7FF8000000000001L);
    Object[] odd = {null, -0.0, Double.NaN, otherNan, Double.POSITIVE_INFINITY};
    List<Supplier<Object>> kinds =
        List.of(
            () ->
                random.nextInt(9) == 0
                    ? odd[random.nextInt(odd.length)]
                    : random.nextInt(4000) / 4.0,
            () -> random.nextInt(1000),
            () -> BigDecimal.valueOf(random.nextInt(40_000), 2),
            () ->
                random.nextInt(9) == 0
                    ? null
                    : day.atStartOfDay().plusHours(6L * random.nextInt(4000)),
            () -> day.plusDays(random.nextInt(1000)));
    check(1, batch -> column(kinds.get(batch % kinds.size())));
  }

  @Test
  void longRunsOfManyKeys() {
    checkRuns(
        1,
        rows ->
            column(rows, () -> random.nextInt(3) == 0 ? 7L : random.nextInt(400_000) * 1_000_003L));
    checkRuns(2, rows -> column(rows, () -> random.nextInt(40_000)));
    checkRuns(
        1,
        rows ->
            coded(
                column(rows, () -> "é".repeat(random.nextInt(4)) + random.nextInt(100_000)),
                false));
  }

  /** Runs of several lengths on several threads, with no search until the last. */
  private static void checkRuns(int keyCount, IntFunction<Column> columns) {
    KeyTable table = new KeyTable(keyCount);
    Map<List<ValueKey>, Integer> expected = new HashMap<>();
    ParallelOwner threads = (count, work) -> IntStream.range(0, count).parallel().forEach(work);
    for (int rows : new int[] {250_000, 1000, 10, 140_000}) {
      Column[] keys = new Column[keyCount];
      Arrays.setAll(keys, key -> columns.apply(rows));
      int[] ids = new int[rows];
      Arrays.setAll(ids, row -> expected.computeIfAbsent(keyAt(keys, row), key -> expected.size()));
      assertArrayEquals(ids, table.add(keys, rows, threads));
      assertThat(table.outgrowsCache()).isTrue();
      if (rows == 140_000) {
        assertArrayEquals(ids, table.find(keys, rows));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 1000, Long.MAX_VALUE / 3000})
  void ascendingKeysKeepTheirIdsOnceTheyAreLookedUp(long step) {
    KeyTable table = new KeyTable(1);
    table.add(Column.of("first"));
    for (int from = 0; from < 9000; from += 1000) {
      long[] keys =
          LongStream.range(from, from + 1000).map(row -> (row / 3 - 1500) * step).toArray();
      assertArrayEquals(
          IntStream.range(from, from + 1000).map(row -> 1 + row / 3).toArray(),
          table.add(new WordColumn(Type.LONG, keys)));
    }
    assertThat(table.add(Column.of(-1500 * step, 1499 * step, 1500 * step, 0L)))
        .containsExactly(1, 3000, 3001, 1501);
  }

  private static Column column(Supplier<Object> values) {
    return column(400, values);
  }

  private static Column column(int rows, Supplier<Object> values) {
    Object[] all = new Object[rows];
    Arrays.setAll(all, i -> values.get());
    return Column.of(all);
  }

  private static Column coded(Column texts, boolean dictionary) {
    StringsBuilder pool = new StringsBuilder();
    int[] codes = new int[texts.size()];
    for (int i = 1; i < codes.length; i++) {
      byte[] utf8 = ((String) texts.get(i)).getBytes(UTF_8);
      codes[i] = dictionary ? pool.intern(utf8, 0, utf8.length) : pool.add(utf8, 0, utf8.length);
    }
    codes[0] = -1;
    return new CodedColumn(pool.build(), codes, codes.length, true);
  }

  private static void check(int keyCount, IntFunction<Column> columns) {
    KeyTable table = new KeyTable(keyCount);
    Map<List<ValueKey>, Integer> expected = new HashMap<>();
    for (int batch = 0; batch < 30; batch++) {
      Column[] keys = new Column[keyCount];
      for (int key = 0; key < keyCount; key++) {
        keys[key] = columns.apply(batch);
      }
      int[] ids = new int[keys[0].size()];
      Arrays.setAll(ids, row -> expected.getOrDefault(keyAt(keys, row), -1));
      assertArrayEquals(ids, table.find(keys, ids.length));
      Arrays.setAll(ids, row -> expected.computeIfAbsent(keyAt(keys, row), key -> expected.size()));
      assertArrayEquals(ids, table.add(keys, ids.length));
      assertArrayEquals(ids, table.find(keys, ids.length));
      assertEquals(expected.size(), table.size());
    }
  }

  private static List<ValueKey> keyAt(Column[] keys, int row) {
    return Arrays.stream(keys).map(key -> new ValueKey(key.get(row))).toList();
  }

  @Test
  void instantsMatchTheirWallClocksButNotEachOther() {
    ZoneId berlin = ZoneId.of("Europe/Berlin");
    LocalDateTime repeated = LocalDateTime.of(2023, 10, 29, 2, 30);
    ZonedDateTime first = repeated.atZone(berlin);
    ZonedDateTime second = first.plusHours(1);
    KeyTable table = new KeyTable(1);

    assertThat(table.add(Column.of(first, second, null, first))).containsExactly(0, 1, 2, 0);
    assertThat(table.findAll(Column.of(repeated, second, repeated.plusHours(1))))
        .containsExactly(0, 1, -1);
  }

  @Test
  void keysThatMatchHashAlike() {
    LocalDateTime midnight = LocalDateTime.of(2024, 3, 1, 0, 0);
    Object[][] spellings = {
      {12, 12L, 12.0, "12", new BigDecimal("12.00")},
      {
        19.99,
        new BigDecimal("19.99"),
        new BigDecimal("19.99000000000000"),
        new BigDecimal("19.99" + "0".repeat(30))
      },
      {midnight, midnight.toLocalDate(), midnight.atZone(ZoneId.of("Asia/Tokyo"))},
      {Seq.of(1, "a"), Seq.of("1", "a")}
    };
    for (Object[] alike : spellings) {
      KeyTable table = new KeyTable(1, true);
      long hash = KeyHashes.of(new Column[] {Column.of(alike[0])}, 1, 0)[0];
      for (Object value : alike) {
        // In a column of its own type, and boxed.
        for (Column keys : List.of(Column.of(value), new ObjectColumn(new Object[] {value}, 1))) {
          assertThat(table.add(keys)).as("%s", value).containsExactly(0);
          assertThat(KeyHashes.of(new Column[] {keys}, 1, 0)).as("%s", value).containsExactly(hash);
        }
      }
    }
  }
}
