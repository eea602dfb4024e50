package dev.spar.cli;

import static dev.spar.cli.Outcome.spl;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts in {@code examples/}. */
class ExamplesTest {
  private static final Path ROOT = Path.of("..");
  private static final String HOME = "--home=" + ROOT;

  @TestFactory
  Stream<DynamicTest> scriptsGiveTheirRecordedResults() throws IOException {
    return Folders.list(ROOT.resolve("examples"), ".spl").stream()
        .map(
            script -> {
              String name = script.getFileName().toString().replace(".spl", "");
              Path expected = Path.of("src/test/resources/examples", name + ".txt");
              return dynamicTest(
                  name,
                  () -> spl("run", HOME, script.toString()).prints(Files.readString(expected)));
            });
  }

  @Test
  void theMonthEndCloseWritesTwoSheetsAndAChart(@TempDir Path folder) {
    spl("run", HOME, "examples/month-end-close.spl", "report=" + folder.resolve("r.xlsx"));
    String facts =
        "(x=file(\"r.xlsx\").xlsopen(),x.(stname/nrows)|left(base64(x.xlscell@g(\"A10\",1)),5)"
            + "|round(T(\"r.xlsx\").sum(actual),2))";
    spl("eval", "--home=" + folder, facts).prints("March8\nEntries14\niVBOR\n1140.35\n");
  }

  @Test
  void theDailyFilesBecomePartitions(@TempDir Path folder) throws IOException {
    spl("run", HOME, "examples/daily-to-parquet.spl", "lake=" + folder.resolve("sales"))
        .prints(Files.readString(Path.of("src/test/resources/examples/daily-to-parquet.txt")));
    spl(
            "eval",
            "--home=" + folder,
            "T(\"sales/year=2024/month=1/*.parquet\").count(ifstring(store))")
        .prints("10\n");
  }

  @Test
  void theExcelExampleWritesItsReport(@TempDir Path folder) {
    Outcome run =
        spl("run", HOME, "examples/budget-excel.spl", "report=" + folder.resolve("r.xlsx"));
    spl("eval", "--home=" + folder, "T(\"r.xlsx\")").prints(run.out());
    assertThat(run.out()).contains("North");
  }
}
