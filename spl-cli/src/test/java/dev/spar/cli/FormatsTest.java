package dev.spar.cli;

import static dev.spar.cli.Outcome.onTerminal;
import static dev.spar.cli.Outcome.piped;
import static dev.spar.cli.Outcome.spl;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
  private static final String TABLE =
      "create(id,name,tags).record([1,\"é,\\\"x\\\"\",[1,2],20,\"a\\tb\",null])";
  private static final String CYCLE = "(r={id:1,next:null},r.next=r,r)";

  @ParameterizedTest
  @ValueSource(strings = {TABLE, TABLE + ".cursor()"})
  void eachFormatWritesTablesAndCursorsAlike(String rows) {
    spl("eval", rows)
        .prints(
            """
            id  name   tags
            --  -----  -----
             1  é,"x"  [1,2]
            20  a\\tb   null
            """);
    spl("eval", rows, "--format=csv")
        .prints("id,name,tags\n1,\"é,\"\"x\"\"\",\"[1,2]\"\n20,a\tb,\n");
    spl("eval", rows, "--format=tsv")
        .prints("id\tname\ttags\n1\t\"é,\"\"x\"\"\"\t[1,2]\n20\t\"a\tb\"\t\n");
    String first = "{\"id\":1,\"name\":\"é,\\\"x\\\"\",\"tags\":[1,2]}";
    String second = "{\"id\":20,\"name\":\"a\\tb\",\"tags\":null}";
    spl("eval", rows, "--format=json").prints("[" + first + "," + second + "]\n");
    spl("eval", rows, "--format=jsonl").prints(first + "\n" + second + "\n");
    spl("eval", rows, "--format=markdown")
        .prints(
            """
            | id | name | tags |
            | ---: | --- | --- |
            | 1 | é,"x" | \\[1,2\\] |
            | 20 | a\\\\tb | null |
            """);
  }

  @Test
  void htmlIsOnePageInWhichTextStaysText() {
    String script = "return create(n,'<b>').record([1,\"</td><script>&\"]).cursor(),\"<i>\"";
    assertThat(piped(script, "run", "-", "--format=html").out())
        .startsWith("<!DOCTYPE html>")
        .endsWith(
            """
            <body>
            <table>
            <thead><tr><th class="number">n</th><th>&lt;b&gt;</th></tr></thead>
            <tbody>
            <tr><td class="number">1</td><td>&lt;/td&gt;&lt;script&gt;&amp;</td></tr>
            </tbody>
            </table>

            <pre>&lt;i&gt;</pre>
            </body>
            </html>
            """);
  }

  @Test
  void valuesThatAreNoTable() {
    spl("eval", "\"two\\nlines\"").prints("two\nlines\n");
    spl("eval", "null").prints("");
    spl("eval", "null", "--format=json").prints("null\n");
    spl("eval", "[1,\"a\",[2],{x:1}]").prints("1\na\n[2]\n{x:1}\n");
    spl("eval", "create(a,b)", "--format=csv").prints("a,b\n");
    spl("eval", "[\"a,b\"].new(~:only)", "--format=csv").prints("only\n\"a,b\"\n");
    piped("return 1,{a:2}", "run", "-").prints("1\n\na\n-\n2\n");
  }

  @Test
  void unlikeRecordsKeepAllTheirFields() {
    spl("eval", "[{a:1,b:2},{b:3,c:4}]").prints("a  b  c\n-  -  -\n1  2   \n   3  4\n");
  }

  @Test
  void aCycleIsMarkedInATableAndRefusedElsewhere() {
    spl("eval", CYCLE).prints("id  next\n--  ---------------\n 1  {id:1,next:{…}}\n");
    spl("eval", CYCLE, "--format=json").fails(1, "deep");
    spl("eval", CYCLE, "--format=csv").fails(1, "deep");
    String everyoneKnowsEveryone = "(t=30.new(~:id,null:all),t.run(all=t.to(30)))";
    assertThat(spl("eval", everyoneKnowsEveryone).out().lines())
        .hasSize(32)
        .allMatch(line -> line.length() < 2000);
  }

  @Test
  void aPipeGetsEveryRow() {
    assertThat(spl("eval", "to(12000).cursor().new(~:n)").out().lines())
        .hasSize(12002)
        .endsWith("12000");
  }

  @Test
  void aTerminalGetsWhatFitsAndACount() {
    String wide = "to(1500).cursor().new(~:n,fill(\"长\",20):text,1234567890:big,\"x\":last)";
    assertThat(onTerminal(30, "eval", wide).out().lines())
        .hasSize(43)
        .startsWith(
            " n  text                   big",
            "--  --------------  ----------",
            " 1  长长长长长长…   1234567890")
        .endsWith("(40 of 1,500 rows, 3 of 4 fields)");
    onTerminal(1, "eval", "[\"长\"]").prints("…\n(1 member)\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "markdown", "html", "json"})
  void dataCannotCommandATerminal(String format) {
    String text = "char(27)/\"[2J\"/char(155)/\"£\"";
    for (String value : new String[] {text, "[{a:" + text + "}]"}) {
      Outcome outcome =
          onTerminal(80, "eval", "(output(" + text + ")," + value + ")", "--format", format);
      assertThat(outcome.out()).doesNotContain("\u001b", "\u009b").contains("u009b£");
      assertThat(outcome.err()).endsWith("\\u001b[2J\\u009b£\n");
    }
    spl("eval", text).prints("\u001b[2J\u009b£\n");
  }

  @Test
  void aFailureInMidStreamLeavesNoWholeJson() {
    Outcome outcome = spl("eval", "to(100000).cursor().(1\\(~-90000))", "--format=json");
    outcome.fails(1, "cell A1");
    assertThat(outcome.out()).doesNotContain("]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "csv", "tsv", "json", "jsonl", "markdown", "html"})
  void noFormatCutsATimeOrShowsANeedlessExponent(String format) {
    String values =
        "[139089982.45,0.0005,datetime(\"2024-01-02T09:30:00.000179\"),time(\"09:30:00.179\")]";
    for (String shape : List.of("%s", "%s.new(~:v).cursor()", "{nested:%s}")) {
      assertThat(spl("eval", shape.formatted(values), "--format", format).out())
          .contains("139089982.45", "0.0005", "2024-01-02 09:30:00.000179", "09:30:00.179");
    }
  }
}
