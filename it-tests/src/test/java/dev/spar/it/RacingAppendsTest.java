package dev.spar.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Threads of several processes append to one file of each format, and no row is lost or torn. */
class RacingAppendsTest {
  private static final int PROCESSES = 2;
  private static final int THREADS = 3;

  /**
   * Threads list the fields in different orders, and all but a composite table start with no file.
   */
  enum Format {
    CSV("export@atc(rows)", 60, 1),
    TXT("export@at(rows)", 5, 3000),
    CSV_GZ("export@atc(rows)", 10, 2),
    JSON("export@a(rows)", 10, 2),
    JSONL("export@a(rows)", 40, 1),
    BTX("export@ab(rows)", 10, 100),
    PARQUET("export@a(rows)", 2, 2),
    XLSX("xlsexport@at(rows)", 2, 2),
    CTX("open().update(rows)", 5, 2);

    final String file = "t." + name().toLowerCase(Locale.ROOT).replace('_', '.');
    final String append;
    final int rounds;
    final int rows;

    Format(String append, int rounds, int rows) {
      this.append = append;
      this.rounds = rounds;
      this.rows = rows;
    }
  }

  @TempDir Path home;

  /** Appends to each file in turn, when it is told to, and reads text between its appends. */
  static final class Appending {
    private Appending() {}

    public static void main(String[] arguments) throws IOException {
      DataFolder folder = new DataFolder(Path.of(arguments[0])).with("spl.threads", "" + THREADS);
      int process = Integer.parseInt(arguments[1]);
      for (Format format : Format.values()) {
        System.out.print('.');
        System.out.flush();
        if (System.in.read() < 0) {
          return;
        }
        String first =
            "((%d+A1-1)*%d+B1-1)*%d".formatted(process * THREADS, format.rounds, format.rows);
        String append =
            "file(\"%s\").%s"
                .formatted(
                    format.file, format.append.replace("rows", "if(A1%2==0,D1,D1.new(v,k))"));
        String torn =
            format == Format.TXT ? "if(T(\"t.txt\").len()%%%d>0,1\\0)".formatted(format.rows) : "0";
        folder.run(
            "fork to(%d)\tfor %d\t=%s\t=%d.new(C1+~:k,-k:v)\t>%s\t>%s"
                .formatted(THREADS, format.rounds, first, format.rows, append, torn));
      }
    }
  }

  @Test
  void everyRowArrivesWhole() throws Exception {
    DataFolder folder = new DataFolder(home);
    folder.run(">file(\"t.ctx\").create(#k,v).close()");
    List<Process> processes = new ArrayList<>();
    try {
      for (int i = 0; i < PROCESSES; i++) {
        processes.add(Jvm.start(Appending.class, home.toString(), "" + i));
      }
      for (Format format : Format.values()) {
        for (Process process : processes) {
          assertThat(process.getInputStream().read()).as("ready for %s", format).isEqualTo('.');
        }
        for (Process process : processes) {
          process.getOutputStream().write("!".getBytes(UTF_8));
          process.getOutputStream().flush();
        }
      }
      for (Process process : processes) {
        assertThat(process.waitFor()).isZero();
      }
    } finally {
      processes.forEach(Process::destroy);
    }
    for (Format format : Format.values()) {
      int rows = PROCESSES * THREADS * format.rounds * format.rows;
      assertThat(
              folder.run(
                  "=T(\"" + format.file + "\")", "=[A1.len(),A1.icount(k),A1.count(k>0&&v==-k)]"))
          .as(format.file)
          .isEqualTo(List.of(rows, rows, rows).toString());
    }
    assertThat(folder.files()).hasSameSizeAs(Format.values());
  }
}
