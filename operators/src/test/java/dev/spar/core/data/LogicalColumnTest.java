package dev.spar.core.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LogicalColumnTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @Test
  void decimalsKeepTheirOwnScales() {
    Object[] values = {new BigDecimal("1.5"), null, new BigDecimal("1.50"), 2, 3L};
    DecimalColumn column = assertInstanceOf(DecimalColumn.class, Column.of(values));
    assertEquals(Arrays.asList(values), Arrays.asList(column.toArray()));
    assertEquals(150L, column.physical().get(0));
    assertEquals(Type.DECIMAL, column.gather(new int[] {0, 2}).type());
    assertEquals(Type.INT, column.gather(new int[] {3}).type());
  }

  @Test
  void anyEditLeavesWhatAListWouldHold() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      int kind = seed % 4;
      Column column = Column.empty();
      List<Object> expected = new ArrayList<>();
      for (int step = 0; step < 12; step++) {
        Column view = column.view();
        List<Object> viewed = new ArrayList<>(expected);
        Object value = draw(random, kind);
        Object[] more = {draw(random, kind), draw(random, kind)};
        int at = random.nextInt(expected.size() + 1);
        switch (at == expected.size() ? 0 : random.nextInt(5)) {
          case 0 -> {
            column = column.add(value);
            expected.add(value);
          }
          case 1 -> {
            column = column.set(at, value);
            expected.set(at, value);
          }
          case 2 -> {
            column = column.splice(at, at + 1, Column.of(more));
            expected.remove(at);
            expected.addAll(at, Arrays.asList(more));
          }
          case 3 -> {
            column = Columns.concat(column, Column.of(more));
            expected.addAll(Arrays.asList(more));
          }
          default -> {
            column = column.gather(new int[] {at, -1, 0});
            expected = new ArrayList<>(Arrays.asList(expected.get(at), null, expected.get(0)));
          }
        }
        assertEquals(expected, Arrays.asList(column.toArray()), "seed " + seed);
        assertEquals(viewed, Arrays.asList(view.toArray()), "seed " + seed);
        for (Object held : expected) {
          assertTrue(column.mayHold(Type.of(held)), "seed " + seed);
        }
      }
    }
  }

  private static Object draw(Random random, int kind) {
    int choice = random.nextInt(12);
    if (choice == 0) {
      return null;
    } else if (kind == 0) {
      return Instants.of(random.nextLong() >> 12, choice == 1 ? ZoneOffset.UTC : BERLIN);
    } else if (kind > 1 && choice < 4) {
      return choice == 1 ? (Object) (random.nextLong() >> 40) : (Object) random.nextInt();
    }
    return kind == 3 && choice == 4
        ? BigDecimal.valueOf(random.nextLong() >> random.nextInt(20), random.nextInt(22) - 1)
        : BigDecimal.valueOf(random.nextInt(2000) - 1000, random.nextInt(4));
  }

  @Test
  void nullsRememberTheirDeclaredType() {
    Column nulls = Column.nulls(Type.DATE, 2);
    assertEquals(Type.NULL, nulls.type());
    assertEquals(Type.DATE, Columns.concat(Column.nulls(1), nulls).declaredType());
    assertEquals(Type.DATE, Columns.concat(List.of(nulls.slice(0, 0))).declaredType());
  }

  @Test
  void theRepeatedHourHoldsDifferentInstants() {
    ZonedDateTime early = LocalDateTime.of(2024, 10, 27, 2, 30).atZone(BERLIN);
    ZonedDateTime late = early.withLaterOffsetAtOverlap();
    assertEquals(-1, Values.compare(early.plusMinutes(10), late));
    assertTrue(!Values.equal(early, late) && Values.equal(late, late.toLocalDateTime()));
    assertEquals(Values.hash(late), Values.hash(late.toLocalDateTime()));
    assertEquals(early.plusDays(1), Arithmetic.add(early, 1));
  }

  @Test
  void aClockAgreesWithItsZone() {
    ZoneClock clock = ZoneClock.of(BERLIN);
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      long instant = random.nextLong() >> 10;
      assertEquals(Temporals.micros(Instants.of(instant, BERLIN)), clock.wallClock(instant));
      long wall = Temporals.micros(LocalDate.of(2024, 1, 1)) + (long) i * 700 * Temporals.SECOND;
      assertEquals(Instants.micros(Temporals.datetime(wall).atZone(BERLIN)), clock.instant(wall));
      ZonedDateTime like = (ZonedDateTime) Temporals.like(Instants.of(instant, BERLIN), wall);
      assertEquals(Instants.micros(like), clock.instantLike(instant, wall));
    }
  }

  @Test
  void aClockAgreesWithEveryZoneAroundItsChanges() {
    for (String name : ZoneId.getAvailableZoneIds()) {
      ZoneId zone = ZoneId.of(name);
      ZoneClock clock = ZoneClock.of(zone);
      for (ZoneOffsetTransition change : zone.getRules().getTransitions()) {
        for (int minutes = -90; minutes <= 90; minutes += 30) {
          LocalDateTime wall = change.getDateTimeAfter().plusMinutes(minutes);
          assertEquals(
              Instants.micros(wall.atZone(zone)), clock.instant(Temporals.micros(wall)), name);
        }
      }
    }
  }

  @Test
  void aComputedFloatCountsAsTheNearestOfItsShortestSpellings() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      double real = (random.nextDouble() - 0.5) * Math.pow(10, random.nextInt(20) - 3);
      BigDecimal spelled = BigDecimal.ZERO;
      for (int digits = 15; spelled.doubleValue() != real; digits++) {
        spelled = new BigDecimal(real).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      }
      assertEquals(Decimals.trimmed(spelled), Decimals.shortest(real));
    }
  }

  @Test
  void aFloatCountsAsItsShortestSpelling() {
    for (String text :
        List.of(
            "19.99",
            "2E+23",
            "1E+23",
            "5E-324",
            "0.30000000000000004",
            "5.684341886080802E-14",
            "-100",
            "2.82879384806159E+17")) {
      BigDecimal spelled = new BigDecimal(text);
      double real = Double.parseDouble(text);
      assertEquals(spelled.setScale(Math.max(0, spelled.scale())), Decimals.shortest(real));
      assertTrue(Values.equal(spelled, real) && Values.equal(real, new BigDecimal(real)), text);
      assertEquals(Values.hash(spelled), Values.hash(real));
    }
    assertEquals(1, Values.compare(new BigDecimal("0.100000000000000000001"), (Number) 0.1));
  }
}
