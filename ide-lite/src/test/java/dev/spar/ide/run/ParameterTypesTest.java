package dev.spar.ide.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.ide.edit.Sheet;
import dev.spar.parser.SplText;
import org.junit.jupiter.api.Test;

class ParameterTypesTest {
  private static Sheet sheetWith(String value) {
    return Sheet.of(SplText.read("#day=" + value + "\n#other\n/@declare day date required"));
  }

  @Test
  void theDialogLearnsTheTypeAndWhatDoesNotFitIt() {
    assertThat(ParameterTypes.of(sheetWith("soon"))).containsOnlyKeys("day");
    assertThat(ParameterTypes.flawIn(sheetWith("2024-03-05").grid())).isNull();
    assertThat(ParameterTypes.flawIn(sheetWith("").grid()))
        .isEqualTo("The parameter day is required.");
    assertThat(ParameterTypes.flawIn(sheetWith("soon").grid()))
        .startsWith("The parameter day must be a date");
  }
}
