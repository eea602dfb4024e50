package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random files against oracles. {@code -Dfuzz.seconds=60} keeps each test going. */
class TextFuzzTest {
  private static final String[] LINE_ENDS = {"\n", "\r\n", "\r"};
  private static final String[] PIECES = {
    "a", "b", "é", "北", " ", ",", "\"", "\n", "\r\n", "\t", "\\", "0123456789abcdef"
  };

  @TempDir Path folder;

  private interface Round {
    void run(Random random) throws IOException;
  }

  private static void fuzz(int rounds, Round round) throws IOException {
    long end = System.nanoTime() + Duration.ofSeconds(Long.getLong("fuzz.seconds", 0)).toNanos();
    long first = Long.getLong("fuzz.seed", 0);
    long seed = first;
    for (; seed < first + rounds || System.nanoTime() < end; seed++) {
      try {
        round.run(new Random(seed * 7919L));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("seed " + seed, e);
      }
    }
    if (Long.getLong("fuzz.seconds") != null) {
      System.out.println((seed - first) + " inputs");
    }
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String join(Random random, int most, String... pieces) {
    return IntStream.range(0, random.nextInt(most + 1))
        .mapToObj(i -> pick(random, pieces))
        .collect(Collectors.joining());
  }

  private static String csv(Random random, int rows) {
    int width = 2 + random.nextInt(4);
    StringBuilder text = new StringBuilder("h" + ",h".repeat(width - 1) + pick(random, LINE_ENDS));
    for (int row = 0; row < rows; row++) {
      for (int field = 0; field < width; field++) {
        text.append(field == 0 ? "" : ",");
        text.append(
            random.nextInt(6) == 0
                ? '"' + (pick(random, PIECES) + join(random, 5, PIECES)).replace("\"", "\"\"") + '"'
                : join(random, 4, "a", "b", "é", " x", "0123456789abcdef"));
      }
      text.append(row < rows - 1 || random.nextBoolean() ? pick(random, LINE_ENDS) : "");
    }
    return text.toString();
  }

  private static List<List<Object>> byFastCsv(String text) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    boolean crlf = text.startsWith("\r\n", text.lines().findFirst().orElseThrow().length());
    try (var reader = CsvReader.builder().ofCsvRecord(text)) {
      for (var record : reader) {
        rows.add(
            record.getFields().stream()
                .map(
                    field ->
                        (Object)
                            (field.isEmpty() ? null : crlf ? field.replace("\r\n", "\n") : field))
                .toList());
      }
    }
    return rows;
  }

  @Test
  void splitsAsFastCsvDoesInMorselsAndSegmentsOfAnySize() throws IOException {
    fuzz(
        150,
        random -> {
          String text = csv(random, 1 + random.nextInt(150));
          TextFiles files = new TextFiles(folder).holding(text);
          List<List<Object>> expected = byFastCsv(text);
          assertThat(files.read("cfk")).isEqualTo(expected);
          assertThat(files.readInSegments("cfk", 2 + random.nextInt(5))).isEqualTo(expected);
          assertThat(files.with("spl.batchRows", 1 + random.nextInt(5)).read("cfk"))
              .isEqualTo(expected);
        });
  }

  @Test
  void splitsALargeFileAsFastCsvDoesInParallel() throws IOException {
    fuzz(
        1,
        random -> {
          String text = csv(random, 90_000);
          TextFiles files = new TextFiles(folder).holding(text).with("spl.batchRows", 8192);
          assertThat(files.read("cfk").equals(byFastCsv(text))).isTrue();
        });
  }

  private static String nearValue(Random random) {
    String value =
        switch (random.nextInt(6)) {
          case 0 -> Long.toString(random.nextLong() >> random.nextInt(64));
          case 1 ->
              BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(12))
                  .toPlainString();
          case 2 ->
              "%04d-%02d-%02d"
                  .formatted(random.nextInt(2500), random.nextInt(14), random.nextInt(33));
          case 3 ->
              "2024-02-%02d %02d:%02d:%02d"
                  .formatted(
                      random.nextInt(31),
                      random.nextInt(25),
                      random.nextInt(61),
                      random.nextInt(61));
          case 4 ->
              "%02d:%02d:%02d"
                  .formatted(random.nextInt(25), random.nextInt(61), random.nextInt(61));
          default ->
              join(
                  random,
                  4,
                  "true",
                  "null",
                  "N/A",
                  "NaN",
                  "Infinity",
                  "0",
                  "1",
                  "-",
                  ".",
                  "e",
                  "%",
                  "L",
                  "x");
        };
    int at = random.nextInt(4 * value.length() + 1);
    return at >= value.length()
        ? value
        : value.substring(0, at)
            + pick(random, "", " ", "0", "-", ".", ":", "/", "é")
            + value.substring(at + 1);
  }

  @Test
  void fastLoopsTypeAValueAsTypingDoes() throws IOException {
    fuzz(
        30,
        random -> {
          List<String> values = Stream.generate(() -> nearValue(random)).limit(1000).toList();
          List<Object> read =
              new TextFiles(folder).holding("x\t" + String.join("\t", values)).read("w").get(0);
          for (int i = 0; i < values.size(); i++) {
            assertThat(read.get(i + 1))
                .as(values.get(i))
                .isEqualTo(Typing.fileValue(values.get(i).trim(), NullWords.DEFAULT));
          }
        });
  }

  @Test
  void fastLoopsWriteAValueAsTextsDoes() throws IOException {
    fuzz(
        30,
        random -> {
          for (int i = 0; i < 1000; i++) {
            long bits = random.nextLong() >> random.nextInt(64);
            Type type = List.of(Type.LONG, Type.FLOAT, Type.DATE, Type.DATETIME).get(i % 4);
            long word =
                type == Type.FLOAT
                    ? Double.doubleToLongBits(bits / Math.pow(10, random.nextInt(9)))
                    : type == Type.LONG ? bits : bits >> 5;
            LineBuffer decimal = new LineBuffer(0);
            BigDecimal exact = BigDecimal.valueOf(bits / 100, random.nextInt(10));
            if (decimal.tryAddDecimal(bits / 100 * 100, exact.scale() + 2, exact.scale())) {
              assertThat(decimal).hasToString(exact.toPlainString());
            }
            LineBuffer text = new LineBuffer(0);
            if (text.tryAddWord(type, word)) {
              assertThat(new String(text.bytes(), 0, text.length(), UTF_8))
                  .isEqualTo(Texts.exact(type.box(word)));
            }
          }
        });
  }

  @Test
  void anyBytesGiveTheSameRowsHoweverTheyAreCutOrAClearError() throws IOException {
    fuzz(
        600,
        random -> {
          String text =
              join(
                  random,
                  60,
                  "a",
                  "1",
                  "007",
                  "1,5",
                  "1/2/2020",
                  "13/2/2020",
                  ",",
                  ",",
                  ";",
                  "\t",
                  "\"",
                  "'",
                  "\\",
                  "\n",
                  "\n",
                  "\r",
                  " ",
                  "[",
                  "]",
                  "\u00ff");
          String letters =
              join(random, 4, "t", "c", "c", "s", "f", "k", "q", "o", "a", "p", "l", "d", "n", "v");
          TextFiles files =
              new TextFiles(folder)
                  .holding(text.getBytes(random.nextInt(9) == 0 ? ISO_8859_1 : UTF_8));
          String as = letters.contains("s") ? "" : "f";
          String whole = outcome(() -> files.read(letters + as));
          outcome(() -> files.read(letters));
          outcome(() -> files.read(letters + "w"));
          assertThat(outcome(() -> files.readInSegments(letters + as, 3))).isEqualTo(whole);
          assertThat(outcome(() -> files.with("spl.batchRows", 1).read(letters + as)))
              .isEqualTo(whole);
        });
  }

  private static String outcome(Supplier<List<List<Object>>> reading) {
    try {
      return reading.get().toString();
    } catch (SplException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.BAD_DATA);
      assertThat(e.reason()).contains("t.csv, line ");
      return "error";
    }
  }
}
