package dev.spar.core.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequiredTextTest {
  private static final String[] SYNTAX =
      "@~@~-~,~ ~#~a~.~\\.~\\(~\\|~\\\\~\\d~\\Q~\\E~\\c~\\x40~(~)~)~(?:~(?x)~(?!~[~[^~]~]~|~?~*~+~{0,1}~{2}~}~^~$"
          .split("~", -1);
  private static final String[] TEXT = "@~-~,~ ~#~a~.~(~|~\\~1~]".split("~", -1);

  private final Random random = new Random(1);

  @Test
  void findsTextOutsideTheGroups() {
    assertThat(RequiredText.of("([a-z.-]+)@([a-z]+)", false))
        .isEqualTo(new RequiredText("@", false));
    assertThat(RequiredText.of("^abc?.*long", false)).isEqualTo(new RequiredText("ab", true));
    assertThat(RequiredText.of("id=\\d", true)).isEqualTo(new RequiredText("=", false));
    assertThat(RequiredText.of("(\\d{1,3})\\.(\\d+) \\w", false).text()).isEqualTo(".");
    assertThat(RequiredText.of("-?\\d+|,", false)).isEqualTo(RequiredText.NONE);
  }

  @Test
  void noTextWithoutItMatches() {
    int required = 0;
    for (int round = 0; round < 200_000; round++) {
      String regex = some(SYNTAX, 1 + random.nextInt(7));
      Pattern pattern;
      try {
        pattern = Pattern.compile(regex);
      } catch (PatternSyntaxException malformed) {
        continue;
      }
      RequiredText sign = RequiredText.of(regex, false);
      required += sign.equals(RequiredText.NONE) ? 0 : 1;
      for (int i = 0; !sign.equals(RequiredText.NONE) && i < 20; i++) {
        String text = some(TEXT, random.nextInt(6));
        assertThat(!sign.isIn(text) && pattern.matcher(text).find())
            .as("%s in %s", regex, text)
            .isFalse();
      }
    }
    assertThat(required).isGreaterThan(10_000);
  }

  @Test
  void noTextWithAnotherEndMatches() {
    int required = 0;
    for (int round = 0; round < 100_000; round++) {
      String regex = some(SYNTAX, 1 + random.nextInt(5)) + "$";
      char last = RequiredText.lastOf(regex, false);
      Pattern pattern;
      try {
        pattern = Pattern.compile(regex);
      } catch (PatternSyntaxException malformed) {
        continue;
      }
      required += last == 0 ? 0 : 1;
      for (int i = 0; last != 0 && i < 20; i++) {
        String text = some(TEXT, random.nextInt(4));
        assertThat(!text.endsWith("" + last) && pattern.matcher(text).find())
            .as("%s in %s", regex, text)
            .isFalse();
      }
    }
    assertThat(required).isGreaterThan(5000);
  }

  private String some(String[] pieces, int count) {
    return Stream.generate(() -> pieces[random.nextInt(pieces.length)])
        .limit(count)
        .collect(Collectors.joining());
  }
}
