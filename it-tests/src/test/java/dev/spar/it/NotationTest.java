package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A lax comparison would let every conformance case pass, so it has tests of its own. */
class NotationTest {
  @Test
  void writesEachTypeDistinctly() {
    var values =
        Arrays.<Object>asList(
            null,
            7L,
            7.0,
            new BigDecimal("7.50"),
            "a\t\"\\",
            new byte[] {0, -1},
            LocalDateTime.of(2024, 10, 1, 9, 30));
    assertThat(Notation.write(values))
        .isEqualTo(
            "[null, 7, 7.0, 7.5m, \"a\\t\\\"\\\\\", blob\"00ff\", datetime\"2024-10-01 09:30:00\"]");
  }

  @Test
  void cutsCyclesOfRecords() {
    Map<String, Object> record = new HashMap<>();
    record.put("me", record);
    assertThat(Notation.write(record)).isEqualTo("{me:{me:{me:{...}}}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [1, 2]      | [1,2]               | true  | true
          [1, 2]      | [1, 2, 3]           | false | false
          "a b"       | "ab"                | false | false
          0.3         | 0.30000000000000004 | true  | true
          0.3         | 0.30000001          | false | false
          12          | 12.0                | false | true
          12.0        | 12m                 | false | false
          10000000000 | 10000000001         | false | false
          """)
  void compares(String expected, String actual, boolean strictly, boolean afterImport) {
    assertThat(Notation.agree(expected, actual, false)).isEqualTo(strictly);
    assertThat(Notation.agree(expected, actual, true)).isEqualTo(afterImport);
  }
}
