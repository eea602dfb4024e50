package dev.spar.core.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RequiredCharacterTest {
  private static final String[] SYNTAX =
      "@~@~-~,~ ~#~a~.~\\.~\\(~\\|~\\\\~\\d~\\Q~\\E~\\c~\\x40~(~)~)~(?:~(?x)~(?!~[~[^~]~]~|~?~*~+~{0,1}~{2}~}~^~$"
          .split("~", -1);
  private static final String[] TEXT = "@~-~,~ ~#~a~.~(~|~\\~1~]".split("~", -1);

  private final Random random = new Random(1);

  @Test
  void findsASignOutsideTheGroups() {
    assertThat(RequiredCharacter.of("([a-z.-]+)@([a-z]+)")).isEqualTo('@');
    assertThat(RequiredCharacter.of("(\\d{1,3})\\.(\\d+) \\w")).isEqualTo('.');
    assertThat(RequiredCharacter.of("-?\\d+|,")).isEqualTo(RequiredCharacter.NONE);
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
      int sign = RequiredCharacter.of(regex);
      required += sign == RequiredCharacter.NONE ? 0 : 1;
      for (int i = 0; sign != RequiredCharacter.NONE && i < 20; i++) {
        String text = some(TEXT, random.nextInt(6)).replace(Character.toString(sign), "");
        assertThat(pattern.matcher(text).find()).as("%s in %s", regex, text).isFalse();
      }
    }
    assertThat(required).isGreaterThan(10_000);
  }

  private String some(String[] pieces, int count) {
    return Stream.generate(() -> pieces[random.nextInt(pieces.length)])
        .limit(count)
        .collect(Collectors.joining());
  }
}
