package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script's joins on files whose held side does not fit in the job's memory. */
class SpillingJoinTest {
  private static final int ROWS = 6000;

  @TempDir static Path home;

  @BeforeAll
  static void writeFiles() throws IOException {
    write(
        "facts.csv",
        "k,v,tag",
        row -> (row % 11 == 0 ? "" : row * 7 % 4000) + "," + row + ",t" + row % 3);
    write("names.csv", "k,name", row -> (row == 0 ? "" : row * 2) + ",name " + row);
    write("twice.csv", "k,name", row -> row / 2 + ",name " + row);
    Files.writeString(home.resolve("tags.csv"), "tag,weight\nt0,1\nt1,2\n");
  }

  private static void write(String name, String header, IntFunction<String> rows)
      throws IOException {
    Files.write(
        home.resolve(name),
        Stream.concat(Stream.of(header), IntStream.range(0, ROWS).mapToObj(rows)).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "join(F:f,k;T(\"twice.csv\"):t,k).(f.v/t.name)",
        "join@1(F:f,k;N:n,k).([f.v,n==null,n.name])",
        "join@i(F:f,k;N:n,k).(v)",
        "join@d(F:f,k;N:n,k).(v)",
        "join(F.select(v<0):f,k;N:n,k).(f.v)",
        "join(F:f,-v-1;N:n,k).(f.v)",
        "F.join(k,N:k,name,len(name)+v:size)",
        "F.join@i(tag,T(\"tags.csv\"):tag,weight;k,N:k,name)",
        "F.join@d(k,N:k)",
        "F.join@i(-v-1,N:k,name)",
        "F.switch(k,N:k).(v/k.name)",
        "F.switch@i(k,N:k).groups(tag;max(k.name))",
        "F.switch@d(k,N:k).(v)"
      })
  void givesTheRowsThatItGivesInMemory(String expression) {
    String script = script(expression);
    assertThat(engine("always").compile(script).call().explain(false)).contains("which may spill");
    assertThat(result(script, "always")).isEqualTo(result(script, "never"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"F.switch(k,N:k).group@u(k).len()", "join(F:f,k;N:n,k).icount(n)"})
  void recordsThatAreComparedStayInMemory(String expression) {
    String script = script(expression);
    assertThat(engine("always").compile(script).call().explain(false)).doesNotContain("may spill");
    assertThat(result(script, "always")).isEqualTo(result(script, "never"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "F.join(k,N:k,name;v,N:k,len(name)+k:size)",
        "F.join@i(k,N:k,len(name):size;size,N:k,name)",
        "F.join@i(-v-1,N:k,name;v,N:k,name:other)",
        "F.switch@i(k,N:k;v,N:k).(v.name/k.name)"
      })
  void eachOfTwoLargeDimensionsSpills(String expression) {
    String script = script(expression);
    assertThat(engine("always").compile(script).call().explain(false))
        .containsPattern("(?s)which may spill.*which may spill");
    assertThat(result(script, "always")).isEqualTo(result(script, "never"));
  }

  @Test
  void aRepeatedKeyIsStillAnError() {
    assertThatThrownBy(() -> result(script("F.join(k,T(\"twice.csv\"):k,name)"), "always"))
        .hasMessageContaining("duplicate key");
  }

  private static String script(String expression) {
    return "="
        + expression
            .replaceAll("\\bF\\b", "T(\"facts.csv\")")
            .replaceAll("\\bN\\b", "T(\"names.csv\")");
  }

  private static String result(String script, String planner) {
    return String.valueOf(engine(planner).compile(script).call().value());
  }

  private static Spar engine(String planner) {
    return Spar.builder()
        .set("spl.home", home)
        .set("spl.planner", planner)
        .set("spl.memory", "40k")
        .set("spl.batchRows", 500)
        .open();
  }
}
