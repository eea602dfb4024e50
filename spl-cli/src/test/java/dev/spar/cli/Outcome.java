package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.cli.io.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** What a command left behind. */
record Outcome(int status, String out, String err) {
  static Outcome spl(String... words) {
    return of("", 0, List.of(words));
  }

  static Outcome piped(String input, String... words) {
    return of(input, 0, List.of(words));
  }

  static Outcome onTerminal(int columns, String... words) {
    return of("", columns, List.of(words));
  }

  static Outcome of(String input, int columns, List<String> words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Streams streams =
        new Streams(
            new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, columns, columns > 0);
    int status = Main.run(words, streams);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  void prints(String expected) {
    assertThat(status).as(err).isZero();
    assertThat(out).isEqualTo(expected);
  }

  void fails(int expectedStatus, String... words) {
    assertThat(err).contains(words).doesNotContain("Exception", "\tat ");
    assertThat(status).isEqualTo(expectedStatus);
  }
}
