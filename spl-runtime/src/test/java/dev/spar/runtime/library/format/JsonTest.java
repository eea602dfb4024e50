package dev.spar.runtime.library.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static final ObjectMapper JACKSON = new ObjectMapper();
  private static final String[] TEXTS = {"", "x", "é\uD83D\uDE00", "a\"b\\", "},{\"a\":", "\n\0"};

  private final Random random = new Random(1);
  @TempDir Path folder;
  private Scripts scripts;

  @BeforeEach
  void start() {
    scripts = Scripts.in(folder);
  }

  @Test
  void agreesWithJacksonOnDocumentsOfAnyShape() throws IOException {
    for (int i = 0; i < 300; i++) {
      assertRoundTrip(List.of(randomValue(4), randomValue(4)), i % 2 == 0);
    }
  }

  /** Nested objects that open like the outer ones make some guessed starts of pieces wrong. */
  @ParameterizedTest
  @ValueSource(strings = {"id", "a"})
  void readsALargeArrayInPiecesExactly(String firstName) throws IOException {
    List<Object> items = new ArrayList<>();
    for (int i = 0; i < 40_000; i++) {
      Map<String, Object> item = new LinkedHashMap<>(Map.of(firstName, i));
      item.put(i < 30_000 ? "early" : "late", randomValue(3));
      item.put("pairs", List.of(Map.of("a", i), Map.of("a", "text " + i), Map.of("a", 0.5)));
      items.add(item);
    }
    assertRoundTrip(items, false);
  }

  private void assertRoundTrip(Object value, boolean indented) throws IOException {
    byte[] json =
        (indented ? JACKSON.writerWithDefaultPrettyPrinter() : JACKSON.writer())
            .writeValueAsBytes(value);
    Files.write(folder.resolve("in.json"), json);
    scripts.run("=file('out.json').write(json(json(file('in.json').read())))");
    assertThat(JACKSON.readTree(folder.resolve("out.json").toFile()).toString())
        .isEqualTo(JACKSON.readTree(json).toString());
  }

  private Object randomValue(int depth) {
    int kind = random.nextInt(depth == 0 ? 5 : 9);
    if (kind >= 7) {
      Map<String, Object> object = new LinkedHashMap<>();
      for (int i = random.nextInt(3); i >= 0; i--) {
        object.put(
            random.nextInt(9) == 0 ? "é\"" : "abc".substring(random.nextInt(3)), member(depth));
      }
      return object;
    }
    return switch (kind) {
      case 0 -> random.nextLong() >> random.nextInt(64);
      case 1 -> random.nextInt() / 1000.0;
      case 2 -> random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20);
      case 3 -> random.nextBoolean();
      case 4 -> TEXTS[random.nextInt(TEXTS.length)];
      default -> Stream.generate(() -> member(depth)).limit(random.nextInt(4)).toList();
    };
  }

  private @Nullable Object member(int depth) {
    return random.nextInt(8) == 0 ? null : randomValue(depth - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[1,2",
        "[1,,2]",
        "[1,]",
        "{\"a\":1 \"b\":2}",
        "{\"a\"}",
        "[\"a]",
        "[1]]",
        "{a:1}\n{a:2}",
        "[1 // one\n]",
        "[1\n2]",
        "{a:[1}}",
        "[1 2]",
        "// note\n[1]"
      })
  void refusesMalformedText(String text) throws IOException {
    Files.writeString(folder.resolve("bad.json"), text);
    scripts.fails("=T('bad.json')").hasMessageContainingAll("JSON", "bad.json, line", "position");
  }

  @Test
  void limitsNesting() {
    assertThat(scripts.run("=len(json(json(fill('[',900)+fill(']',900))))")).isEqualTo("1800");
    scripts.fails("=json(fill('[',100000))").hasMessageContaining("deep");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.json", "a.jsonl", "a.ndjson.gz"})
  void writesAndReadsTables(String name) {
    assertThat(
            scripts
                .with("spl.batchRows", 2)
                .run("=T('" + name + "':3.new(~:n,[{k:~}]:list))", "=T('" + name + "',list,n)"))
        .isEqualTo("[{'list':[{'k':1}],'n':1},{'list':[{'k':2}],'n':2},{'list':[{'k':3}],'n':3}]");
  }

  @Test
  void linesUniteUnlikeObjectsAndAppend() throws IOException {
    Files.writeString(
        folder.resolve("a.jsonl"), "\uFEFF{\"a\":1}\r\n\r\n{\"b\":\"x\",\"a\":2}\r\n");
    assertThat(scripts.run(">file('a.jsonl').export@a([{b:3}])", "=T('a.jsonl')"))
        .isEqualTo("[{'a':1,'b':null},{'a':2,'b':'x'},{'a':null,'b':3}]");
  }

  @Test
  void aFieldThatAppearsLateIsNeverLost() throws IOException {
    String line = "{\"n\":1,\"pad\":[\"],\",{\"x\":2}]}\n";
    Files.writeString(folder.resolve("a.jsonl"), line.repeat(600_000) + "{\"n\":1,\"late\":7}");
    assertThat(scripts.run("=T('a.jsonl')", "=[A1.len(),A1.m(-1).late]")).isEqualTo("[600001,7]");
    assertThat(scripts.run("=T@c('a.jsonl',late).total(sum(late))")).isEqualTo("7");
    assertThat(scripts.run("=T('a.jsonl',late).sum(late)")).isEqualTo("7");
    assertThat(scripts.run("=7.sum(file('a.jsonl').import(n;~:7).sum(n))")).isEqualTo("600001");
    assertThat(scripts.run("=T@c('a.jsonl').fetch(1).fname()")).isEqualTo("['n','pad','late']");
  }

  @Test
  void aBadLineIsNamed() throws IOException {
    Files.writeString(folder.resolve("a.jsonl"), "{\"n\":1}\n".repeat(200_000) + "{\"n\":");
    scripts.fails("=T('a.jsonl')").hasMessageContaining("a.jsonl, line 200001");
  }
}
