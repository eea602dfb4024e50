package dev.spar.cli;

import static dev.spar.cli.Outcome.piped;
import static dev.spar.cli.Outcome.spl;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Session;
import dev.spar.api.Spar;
import dev.spar.cli.io.Streams;
import dev.spar.cli.repl.Colours;
import dev.spar.cli.repl.Editing;
import dev.spar.cli.repl.Repl;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.Parser.ParseContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplTest {
  @Test
  void laterLinesUseEarlierCellsAndVariables() {
    piped("to(3).sum()\n>x=4\nA1*x\nif(x>1,\"big\")\nnull\n:vars", "repl")
        .prints("6\n24\nbig\nnull\nx = 4\n");
  }

  @Test
  void aFileIsDescribed(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "n\n7\n");
    piped(":describe " + file, "repl").prints(spl("describe", file.toString()).out());
  }

  @Test
  void aCursorIsShownAndKeepsItsMembers() {
    piped("to(12).cursor()\nA1.fetch().len()", "repl")
        .prints("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n12\n");
  }

  @Test
  void indentedLinesAreABlock() {
    String lines =
        """
        >n=0
        for 4
          if A2%2==0
            n+=A2
          else
            n-=1

        func twice(x)
          return x*2
        twice(n)
        """;
    piped(lines, "repl").prints("8\n");
  }

  @Test
  void aFailedLineIsLeftOutOfTheSavedScript(@TempDir Path folder) {
    String file = folder.resolve("kept.spl").toString();
    Outcome outcome =
        piped(
            "20\nA1.oops()\nA1+1\n:list\n:save " + file + "\n:save " + file + "\n:quit\n99",
            "repl");
    outcome.fails(1, "cell A2", "does not exist yet");
    assertThat(outcome.out()).isEqualTo("20\n21\n1\t=20\n2\t=A1+1\n");
    spl("run", file).prints("21\n");
  }

  @Test
  void completesFunctionsOptionsAndFields() throws IOException {
    Spar spar = Spar.open();
    OutputStream nowhere = OutputStream.nullOutputStream();
    try (Session session = spar.session()) {
      Repl repl =
          new Repl(
              spar,
              session,
              new Streams(InputStream.nullInputStream(), nowhere, nowhere, 0, false));
      repl.enter("[{amount:1}]", 0);
      assertThat(completions(repl, "A1.grou")).contains("groups", "groupx");
      assertThat(completions(repl, "A1.sort@z")).contains("sort@z0").doesNotContain("sort@zz");
      assertThat(completions(repl, "A1.sum(am")).contains("amount");
      assertThat(completions(repl, ":s")).containsExactly(":save");
    }
  }

  @Test
  void aSelectRunsAsItIsTyped() {
    piped(
            "to(4)\nSELECT sum(_1) AS n FROM {A1};\nwith t as (select 5 m) select * from t\n>select=2\nselect == 2\nA2.n",
            "repl")
        .prints("1\n2\n3\n4\n n\n--\n10\nm\n-\n5\ntrue\n10\n");
  }

  @Test
  void completesPathsInStringsAndAsTables(@TempDir Path folder) throws IOException {
    Files.createDirectory(folder.resolve("data"));
    for (String name : List.of("data/my sales.csv", "data/.hidden", "days.csv")) {
      Files.createFile(folder.resolve(name));
    }
    Spar spar = Spar.builder().set("spl.home", folder).open();
    OutputStream nowhere = OutputStream.nullOutputStream();
    try (Session session = spar.session()) {
      Repl repl =
          new Repl(
              spar,
              session,
              new Streams(InputStream.nullInputStream(), nowhere, nowhere, 0, false));
      assertThat(completions(repl, "T(\"da")).containsExactlyInAnyOrder("data/", "days.csv");
      assertThat(completions(repl, "select * from data/")).containsExactly("data/my sales.csv");
      assertThat(completions(repl, "select 'a' from 'data/my s"))
          .containsExactly("data/my sales.csv");
      assertThat(completions(repl, "T(\"days.csv\").gro")).contains("groups");
      assertThat(completions(repl, "T(\"nowhere/")).isEmpty();
    }
  }

  private static List<String> completions(Repl repl, String line) {
    Editing editing = new Editing(repl);
    var parsed = editing.parse(line, line.length(), ParseContext.COMPLETE);
    List<Candidate> candidates = new ArrayList<>();
    editing.complete(null, parsed, candidates);
    return candidates.stream()
        .map(Candidate::value)
        .filter(value -> value.startsWith(parsed.word()))
        .toList();
  }

  @Test
  void coloursLeaveHalfTypedTextAsItIs() {
    String line = "A1.select( n>1.5 && 'a b'==\"open";
    assertThat(new Colours().highlight(null, line).toString()).isEqualTo(line);
    assertThat(new Colours().highlight(null, line).toAnsi()).contains("\u001b[36mselect");
  }
}
