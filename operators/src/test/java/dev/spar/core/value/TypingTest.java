package dev.spar.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class TypingTest {
  private static Object inFile(String text) {
    return Typing.fileValue(text, NullWords.DEFAULT);
  }

  @Test
  void aFileIsTypedMoreWarilyThanAScript() {
    List<String> codes = List.of("007", "12F", "1e400", "10-11-12");
    assertThat(codes.stream().map(Typing::constant))
        .containsExactly(7, 12.0, Double.POSITIVE_INFINITY, LocalDate.of(10, 11, 12));
    assertThat(codes.stream().map(TypingTest::inFile)).containsExactlyElementsOf(codes);
    assertThat(inFile("9223372036854775808")).isEqualTo(new BigDecimal("9223372036854775808"));
  }

  @Test
  void relaxedJsonNeedsNoQuotes() {
    Seq table = (Seq) Typing.constant("[{at:09:30:00, 'n':a b}, {at:, n:\"\\u0041,\"}]");
    assertThat(table.isTable()).isTrue();
    assertThat(((Rec) table.get(0)).values()).containsExactly(LocalTime.of(9, 30), "a b");
    assertThat(((Rec) table.get(1)).values()).containsExactly(null, "A,");
  }

  @Test
  void malformedJsonIsTextToTypingAndAnErrorToItsParser() {
    assertThat(Typing.constant("[INFO] [main]")).isEqualTo("[INFO] [main]");
    assertThatThrownBy(() -> RelaxedJson.parse("[1,2", Typing::constant))
        .hasMessageContaining("position 5");
  }

  @Test
  void nestingIsLimited() {
    assertThatThrownBy(() -> Typing.constant("[".repeat(9999) + "]".repeat(9999)))
        .hasMessageContaining("deep");
  }
}
