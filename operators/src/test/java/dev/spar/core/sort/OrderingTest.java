package dev.spar.core.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.job.Job;
import dev.spar.core.value.Values;
import java.text.Collator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderingTest {
  private final Job job = Jobs.job(Map.of("spl.threads", "3"));
  private final Random random = new Random(1);

  @Test
  void agreesWithAPlainComparator() {
    for (int trial = 0; trial < 600; trial++) {
      RandomColumns[] kinds = new RandomColumns[1 + random.nextInt(3)];
      Arrays.setAll(
          kinds, key -> RandomColumns.values()[random.nextInt(RandomColumns.values().length)]);
      check(
          random.nextInt(1 << random.nextInt(11)), trial % 10 == 0 ? Locale.ENGLISH : null, kinds);
    }
  }

  @Test
  void agreesWhenTheWorkIsSharedOut() {
    check(140_000, null, RandomColumns.BOOLEANS, RandomColumns.FLOATS);
    check(140_000, null, RandomColumns.PLAIN_TEXT, RandomColumns.LONGS);
  }

  @Test
  void twoKeysThatFitOneWordKeepTheirOrder() {
    int size = 140_000;
    long[] first = random.longs(size, -500, 500).toArray();
    long[] second = random.longs(size, -1L << 40, 1L << 40).map(word -> word >> 36 << 36).toArray();
    Column[] keys = {new WordColumn(Type.INT, first), new WordColumn(Type.LONG, second)};
    for (boolean descends : new boolean[] {false, true}) {
      Direction[] directions = {Direction.of(descends, false), Direction.of(!descends, false)};
      Comparator<Integer> plain =
          Comparator.<Integer>comparingLong(row -> first[row])
              .thenComparingLong(row -> -second[row]);
      assertThat(new Ordering(directions, null).sort(keys, size, job))
          .isEqualTo(sorted(0, size, descends ? plain.reversed() : plain).toArray());
    }
  }

  @Test
  void loneSurrogatesKeepTheirPlace() {
    Object[] texts = new Object[30];
    Arrays.setAll(texts, i -> String.valueOf((char) (0xDC10 - i)));
    assertThat(Ordering.ascending(new Column[] {Column.of(texts)}, 30, job))
        .isEqualTo(IntStream.range(0, 30).map(i -> 29 - i).toArray());
  }

  private void check(int size, Locale locale, RandomColumns... kinds) {
    Column[] keys = new Column[kinds.length];
    Direction[] directions = new Direction[kinds.length];
    Comparator<Integer> plain = Comparator.comparing(unused -> 0);
    for (int key = 0; key < keys.length; key++) {
      keys[key] = kinds[key].make(size, random);
      directions[key] = Direction.values()[random.nextInt(4)];
      Object[] values = keys[key].toArray();
      plain = plain.thenComparing(row -> values[row], plainOrder(directions[key], locale));
    }
    Ordering ordering = new Ordering(directions, locale);
    String what = size + " rows of " + Arrays.toString(kinds) + Arrays.toString(directions);
    int[] expected = sorted(0, size, plain).toArray();
    assertThat(ordering.sort(keys, size, job)).as(what).isEqualTo(expected);

    int limit = random.nextInt(12);
    assertThat(ordering.first(keys, size, limit, job))
        .as(what)
        .isEqualTo(Arrays.copyOf(expected, Math.min(size, limit)));

    int cut = random.nextInt(size + 1);
    int[] offsets = {0, cut, cut, size};
    int[] head = Arrays.stream(expected).filter(row -> row < cut).toArray();
    int[] tail = Arrays.stream(expected).filter(row -> row >= cut).toArray();
    assertThat(ordering.sortEach(keys, offsets, 3, job))
        .as(what)
        .isEqualTo(firstOfBoth(head, tail, size));
    assertThat(ordering.firstOfEach(keys, offsets, 3, limit, job))
        .as(what)
        .isEqualTo(firstOfBoth(head, tail, limit));
  }

  private static int[] firstOfBoth(int[] head, int[] tail, int limit) {
    return IntStream.concat(Arrays.stream(head).limit(limit), Arrays.stream(tail).limit(limit))
        .toArray();
  }

  private static IntStream sorted(int from, int to, Comparator<Integer> order) {
    return IntStream.range(from, to).boxed().sorted(order).mapToInt(Integer::intValue);
  }

  private static Comparator<Object> plainOrder(Direction direction, Locale locale) {
    Collator collator = locale == null ? null : Collator.getInstance(locale);
    Comparator<Object> values = (a, b) -> compare(a, b, collator);
    values = direction.descends() ? values.reversed() : values;
    return direction.nullsLast() ? Comparator.nullsLast(values) : Comparator.nullsFirst(values);
  }

  private static int compare(Object a, Object b, Collator collator) {
    if (a instanceof Seq x && b instanceof Seq y) {
      return Arrays.compare(
          x.column().toArray(), y.column().toArray(), (p, q) -> compare(p, q, collator));
    }
    return (collator != null && a instanceof String && b != null)
        ? collator.compare(a, b)
        : Values.compare(a, b);
  }
}
