package dev.spar.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.SparException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What passes a limit is refused with its own message, even in a heap of 64 MB. */
class LimitsTest {
  private static final String CYCLES = "=[1,1]\n=[1,1]\n>A1(1)=A1,A1(2)=A1,A2(1)=A2,A2(2)=A2\n=";
  private static final String CIRCLE = "={a:1,b:1}\n>A1.a=A1,A1.b=A1\n=";

  private record Trial(String script, String says) {}

  private static final List<Trial> TRIALS =
      List.of(
          new Trial("=eval(fill(\"(\",100000)/1/fill(\")\",100000))", "deep"),
          new Trial("=eval(\"1\"+fill(\"+1\",100000))", "deep"),
          new Trial("=json(fill(\"[\",100000))", "deep"),
          new Trial("=xml(fill(\"<a>\",100000))", "deep"),
          new Trial("func f(n)\treturn f(n+1)\n=f(1)", "deep"),
          new Trial("func f(n)\tfork [1,2]\treturn f(n+1)\n=f(1)", "deep"),
          new Trial(">x=\"eval(x)\"\n=eval(x)", "deep"),
          new Trial(">file(\"r.spl\").write(\"=call(\\\"r.spl\\\")\")\n=call(\"r.spl\")", "deep"),
          new Trial(CYCLES + "A1==A2", "deep"),
          new Trial(CYCLES + "[A1,A2].sort()", "deep"),
          new Trial(CYCLES + "[A1,A2].group(~)", "deep"),
          new Trial(CYCLES + "string(A1)", "deep"),
          new Trial(CIRCLE + "json(A1)", "deep"),
          new Trial(CIRCLE + "xml(A1)", "deep"),
          new Trial(CIRCLE + "T(\"o.csv\":[A1])", "deep"),
          new Trial(CIRCLE + "T(\"o.btx\":[A1])", "deep"),
          new Trial(CIRCLE + "T(\"o.parquet\":[A1])", "deep"),
          new Trial("=T(\"line.csv.gz\")", "goes on for more than"),
          new Trial("=T(\"fields.csv.gz\")", "fields [LIMIT]"),
          new Trial("=T(\"blank.csv.gz\")", "there is no header"),
          new Trial("=decimal(fill(\"9\",3000000))", "100000 digits"),
          new Trial("=number(fill(\"9\",3000000),\"#,###\")", "100000 digits"),
          new Trial("=T(\"line.jsonl.gz\")", "is longer than"),
          new Trial("=file(\"rows.csv.gz\").cursor@s().skip()", "200 times its size"),
          new Trial("=T(\"bomb.xlsx\")", "LIMIT"),
          new Trial("=T(\"page.parquet\").export()", "is damaged"),
          new Trial("=to(2000000000)", "cell A1: out of memory"),
          new Trial("=\"a\"\nfor 40\t>A1=A1+A1", "cell B2: out of memory"),
          new Trial("=[]\nfor\t>A1.insert(0,fill(\"x\",9999))", "cursor, groupx and sortx"));

  @TempDir Path home;

  /** Prints a line for each trial. */
  static final class Trials {
    private Trials() {}

    public static void main(String[] arguments) {
      DataFolder folder = new DataFolder(Path.of(arguments[0]));
      for (Trial trial : TRIALS) {
        try {
          System.out.println(folder.run(trial.script).length());
        } catch (SparException e) {
          System.out.println(e.getMessage().replace('\n', ' '));
        }
      }
    }
  }

  @Test
  void eachIsRefusedInASmallHeap() throws Exception {
    writeGzip("line.csv.gz", "a", 100);
    writeGzip("fields.csv.gz", ",", 3);
    writeGzip("blank.csv.gz", "\n", 100);
    writeGzip("line.jsonl.gz", "a", 100);
    writeGzip("rows.csv.gz", "a".repeat(1023) + "\n", 300);
    try (var zip = new ZipOutputStream(Files.newOutputStream(home.resolve("bomb.xlsx")))) {
      zip.putNextEntry(new ZipEntry("_rels/.rels"));
      zip.write(" ".repeat(40 << 20).getBytes(UTF_8));
    }
    Files.copy(
        Path.of("src/test/resources/storage/huge-page-header.parquet"),
        home.resolve("page.parquet"));

    Process process = Jvm.start(Trials.class, home.toString());
    List<String> outcomes = process.inputReader(UTF_8).lines().toList();
    assertThat(process.waitFor()).isZero();
    assertThat(outcomes).hasSameSizeAs(TRIALS);
    for (int i = 0; i < outcomes.size(); i++) {
      assertThat(outcomes.get(i)).as(TRIALS.get(i).script).contains("cell ", TRIALS.get(i).says);
    }
    assertThat(new DataFolder(home).files()).noneMatch(name -> name.matches("o\\..*|\\..*"));
  }

  private void writeGzip(String name, String piece, int megabytes) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(member)) {
      gzip.write(piece.repeat((1 << 20) / piece.length()).getBytes(UTF_8));
    }
    try (OutputStream out = Files.newOutputStream(home.resolve(name))) {
      for (int i = 0; i < megabytes; i++) {
        member.writeTo(out);
      }
    }
  }
}
