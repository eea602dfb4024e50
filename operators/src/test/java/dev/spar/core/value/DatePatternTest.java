package dev.spar.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatePatternTest {
  private static final String SLIPS = "0123456789 -/:x";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "yyyy-MM-dd",
        "yyyyMMdd",
        "d/M/yyyy",
        "HHmmss",
        "yyyy-MM-dd HH:mm:ss.SSS",
        "HH:mm:ss.SSSSSS",
        "HH:mm:ss.SSSSSSSSS d"
      })
  void numericPatternsAgreeWithSimpleDateFormat(String pattern) {
    DatePattern fast = DatePattern.of(pattern);
    DatePattern general = new GeneralDatePattern(pattern, Locale.ENGLISH);
    assertThat(fast).isInstanceOf(NumericDatePattern.class);
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      LocalDateTime moment =
          LocalDate.of(1, 1, 1)
              .plusDays(random.nextInt(1_000_000))
              .atStartOfDay()
              .plusNanos(random.nextLong(86_400_000_000L) * 1000);
      StringBuilder text = new StringBuilder(general.format(moment));
      assertThat(fast.format(moment)).isEqualTo(text.toString());
      text.setCharAt(random.nextInt(text.length()), SLIPS.charAt(random.nextInt(SLIPS.length())));
      String slipped = text.toString();
      if (!slipped.contains("-0")) { // SimpleDateFormat takes it for the number 0.
        assertThat(fast.parse(slipped)).as(slipped).isEqualTo(general.parse(slipped));
      }
    }
  }

  @Test
  void calendarIsGregorianInEveryEra() {
    assertThat(DatePattern.of("d MMM yyyy").read("10 oct 1582", true, ZoneOffset.UTC))
        .isEqualTo(LocalDateTime.of(1582, 10, 10, 0, 0));
  }

  @Test
  void configuredFormatsReadAndWrite() {
    try {
      Formats.configure("dd.MM.yyyy", null, null);
      assertThat(Formats.areDefault()).isFalse();
      assertThat(Formats.recognise("5.3.2024")).isEqualTo(LocalDate.of(2024, 3, 5));
      assertThat(Texts.of(LocalDate.of(2024, 3, 5))).isEqualTo("05.03.2024");
    } finally {
      Formats.configure(null, null, null);
    }
    assertThat(Formats.areDefault()).isTrue();
  }
}
