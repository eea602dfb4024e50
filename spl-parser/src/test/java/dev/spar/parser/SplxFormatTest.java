package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class SplxFormatTest {
  /** The script {@code =6*7}, which esProc runs. */
  private static final byte[] ANSWER =
      HexFormat.of()
          .parseHex(
              "525151520104000000108f3a59f9512af4320b0c2020b2f70d970000000000000000620000000100"
                  + "0000010000000e0000000141c800000000000000000000000e000000014316000000000000000000"
                  + "0000140000000100000001000000043d362a37ffffffffffffffff00000000ffffffff0000000000"
                  + "00ffffffff00000001ffffffff52515152");

  private static final int VERSION_AT = 5;
  private static final int ENCRYPTION_AT = 30;
  private static final int ROW_COUNT_AT = 35;

  @Test
  void readsAndWritesTheReferenceBytes() {
    assertThat(SplText.write(SplxFormat.read(ANSWER))).isEqualTo("=6*7\n");
    assertThat(SplxFormat.write(SplText.read("=6*7"))).isEqualTo(ANSWER);
  }

  @Test
  void keepsAnyTextInACell() {
    String text = "Zoë 窖 😀\0\t\n".repeat(10_000);
    Grid grid = reread(Grid.of(List.of(), List.of(List.of(""), List.of("", text, ""))));
    assertThat(grid.columns()).isEqualTo(3);
    assertThat(grid.text(new Address(2, 2))).isEqualTo(text);
  }

  @Test
  void keepsTypedDefaults() {
    List<Object> values =
        Arrays.asList(
            7,
            5L,
            2.5,
            new BigDecimal("-1.250"),
            "007",
            "",
            "é".repeat(40_000),
            true,
            new byte[] {1, 2},
            LocalDate.of(2024, 2, 29),
            LocalTime.of(9, 30),
            LocalDateTime.of(1999, 1, 2, 3, 4, 5),
            null);
    List<Parameter> parameters =
        values.stream().map(value -> new Parameter("p", null, value)).toList();
    assertThat(reread(Grid.of(parameters, List.of())).parameters())
        .extracting(Parameter::value)
        .containsExactlyElementsOf(values);
  }

  @Test
  void leavesTextDefaultsToBeTypedAndStringsToStayStrings() {
    Parameter text = new Parameter("a", "007", null);
    Parameter string = new Parameter("b", null, "007\\\n");
    Grid grid = Grid.of(List.of(text, string, new Parameter("c", "\"q\"", null)), List.of());
    assertThat(reread(grid).parameters())
        .containsExactly(text, string, new Parameter("c", null, "\"q\""));
  }

  @Test
  void readsVersionOneAndTypesTheTextOfAnObjectDefault() {
    SplxOutput parameter = new SplxOutput().u8(0).string("p");
    parameter.u8(0).string("no.such.Class").block(new byte[3]);
    SplxValues.write("[1,2]", parameter);
    SplxOutput body = new SplxOutput().i32(1).i32(1).absent().absent().absent();
    body.block(new SplxOutput().i16(1).block(parameter));
    byte[] file =
        new SplxOutput().i32(0x52515152).u8(1).u8(1).absent().block(body).i32(0x52515152).toBytes();
    assertThat(SplxFormat.read(file).parameters())
        .containsExactly(new Parameter("p", "[1,2]", null));
  }

  @Test
  void saysWhyAFileCannotBeRead() {
    assertRefused(changed(0, '='), "not a .splx");
    assertRefused(changed(VERSION_AT, 9), "version 9");
    assertRefused(changed(ENCRYPTION_AT, 1), "encrypted");
    assertRefused(changed(ROW_COUNT_AT, 0x7F), "10 million");
    assertRefused(changed(ROW_COUNT_AT, 0xFF), "damaged");
    assertRefused(changed(ROW_COUNT_AT + 1, 0x7F), "damaged");
  }

  @Test
  void refusesAFileCutAnywhere() {
    for (int length = 0; length < ANSWER.length; length++) {
      assertRefused(Arrays.copyOf(ANSWER, length), "script");
    }
  }

  private static Grid reread(Grid grid) {
    return SplxFormat.read(SplxFormat.write(grid));
  }

  private static byte[] changed(int offset, int value) {
    byte[] bytes = ANSWER.clone();
    bytes[offset] = (byte) value;
    return bytes;
  }

  private static void assertRefused(byte[] bytes, String message) {
    assertThatThrownBy(() -> SplxFormat.read(bytes))
        .isInstanceOf(ScriptFormatException.class)
        .hasMessageContaining(message);
  }
}
