package dev.spar.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IsoDatePatternTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "2024-03-05;2024-03-05",
        "2024-3-5 9:05;2024-03-05T09:05",
        "2024-03-05T14:25:36,5;2024-03-05T14:25:36.500",
        "2024-03-05T14:25:36.123456789012;2024-03-05T14:25:36.123456",
        "20240305T142536Z;2024-03-05T14:25:36Z",
        "2024-03-05 14:25:36 -0330;2024-03-05T17:55:36Z",
        "2024-03-05 14:25:36+01;2024-03-05T13:25:36Z",
        "2024-03-05 14:25:36 UTC;2024-03-05T14:25:36Z"
      })
  void reads(String text, String value) {
    assertThat(IsoDatePattern.parse(text, ZoneOffset.UTC)).hasToString(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "24-03-05",
        "20240305",
        "2024-03",
        "2024-0305",
        "2024-02-30",
        "2024-03-05T",
        "2024-03-05 25:00",
        "2024-03-05 14:25:36.",
        "2024-03-05 14:25:36 PM",
        "2024-03-05 14:25:36+25:00",
        "2024-03-05T14:25Z["
      })
  void refuses(String text) {
    assertThat(IsoDatePattern.parse(text, BERLIN)).isNull();
  }

  @Test
  void readsWhatJavaWrites() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      long micros = random.nextLong(-5_000_000_000_000_000L, 5_000_000_000_000_000L);
      ZonedDateTime instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atZone(BERLIN);
      assertThat(IsoDatePattern.parse(instant.toString(), BERLIN)).isEqualTo(instant);
      assertThat(IsoDatePattern.parse(instant.toInstant().toString(), BERLIN)).isEqualTo(instant);
      assertThat(IsoDatePattern.parse(instant.toLocalDateTime().toString(), BERLIN))
          .isEqualTo(instant.toLocalDateTime());
    }
  }

  @Test
  void aTimeNeedsItsSeconds() {
    assertThat(IsoDatePattern.parseTime("9:05:30.25")).isEqualTo(LocalTime.parse("09:05:30.25"));
    assertThat(IsoDatePattern.parseTime("09:05")).isNull();
  }
}
