package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.core.job.Disk;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each call to the disk in turn fails, finds the disk full, or is the process's last. */
public class DiskFaultsTest {
  private static final String ROWS = "6000.new(~+100:k,~*7919%6007:v)";
  private static final String FROM_ITSELF = "T(f:T@c(f).new(k,v*2:v))";
  private static final String OLD = "[3, 6]";

  enum Write {
    TEXT("t.csv", "T(f:%s)"),
    GZIP("t.csv.gz", "T(f:%s)"),
    TEXT_FROM_ITSELF("t.csv", FROM_ITSELF),
    BTX_FROM_ITSELF("t.btx", FROM_ITSELF),
    PARQUET_FROM_ITSELF("t.parquet", FROM_ITSELF),
    TEXT_APPEND("t.csv", "file(f).export@ac(%s)"),
    SHORT_APPEND("t.csv", "file(f).export@ac(%s.to(5))"),
    EXCEL("t.xlsx", "T(f:%s.to(900))"),
    EXCEL_APPEND("t.xlsx", "file(f).xlsexport@a(%s.to(20))"),
    LONG_EXCEL_APPEND("t.xlsx", "file(f).xlsexport@a(%s.to(1500))"),
    OLD_EXCEL_APPEND("t.xls", "file(f).xlsexport@a(%s.to(600))"),
    BTX("t.btx", "T(f:%s)"),
    BTX_APPEND("t.btx", "file(f).export@ab(%s)"),
    PARQUET("t.parquet", "T(f:%s)"),
    PARQUET_APPEND("t.parquet", "file(f).export@a(%s)"),
    CTX_UPDATE("t.ctx", "file(f).open().update([{k:2,v:9}]|%s)"),
    CTX_RESET("t.ctx", "file(f).reset()"),
    SORT_SPILL("t.btx", "T(f:%s.cursor().sortx(v))"),
    GROUP_SPILL("t.btx", "T(f:%s.cursor().groupx(k;sum(v):v))");

    final String file;
    final String script;

    Write(String file, String script) {
      this.file = file;
      this.script = ">usedisk(disk)," + script.formatted(ROWS);
    }
  }

  @TempDir Path home;

  @SplFunction(form = "usedisk(disk)", doc = "Lends the job a disk.", pure = false)
  @Example(spl = "usedisk(null)", gives = "null")
  public static boolean usedisk(Object disk, Context context) {
    return context.job().service(Disk.class, () -> (Disk) disk).equals(disk);
  }

  private static Spar engine(Path home) {
    return Spar.builder()
        .functions(DiskFaultsTest.class)
        .set("spl.home", home)
        .set("spl.tempPath", home)
        .set("spl.memory", "64k")
        .set("spl.batchRows", 2000)
        .open();
  }

  private static void perform(Spar spar, Write write, FailingDisk.Listener listener) {
    var call = spar.compile(write.script).call();
    call.set("f", write.file).set("disk", new FailingDisk(listener)).value();
  }

  private static String contents(DataFolder folder, Write write) {
    return folder.run("=T(\"%s\")".formatted(write.file), "=[A1.len(),A1.sum(v)]");
  }

  private static void writeOld(DataFolder folder, Write write) {
    String script =
        write.file.endsWith(".ctx")
            ? ">file(\"%s\").create@y(#k,v).append(A1.cursor())"
            : ">T(\"%s\":A1)";
    folder.run("=3.new(~:k,~:v)", script.formatted(write.file));
  }

  @ParameterizedTest
  @EnumSource(Write.class)
  void aFailedCallOrAFullDiskLeavesTheOldDataAndNothingElse(Write write) throws IOException {
    DataFolder folder = new DataFolder(home);
    Spar spar = engine(home);
    AtomicInteger calls = new AtomicInteger();
    writeOld(folder, write);
    perform(spar, write, grows -> calls.incrementAndGet());
    String changed = contents(folder, write);
    int count = calls.get();
    assertThat(count).isPositive();
    for (int round = 0; round < 2 * count; round++) {
      int failing = round / 2;
      boolean full = round % 2 == 1;
      writeOld(folder, write);
      calls.set(0);
      List<String> expected = List.of(changed);
      try {
        perform(
            spar,
            write,
            grows -> {
              int call = calls.getAndIncrement();
              if (full ? grows && call >= failing : call == failing) {
                throw new IOException("the disk says no");
              }
            });
      } catch (SparException e) {
        assertThat(e).as("call %d", failing).hasMessageContainingAll("cell A1", "says no", "[IO]");
        boolean inDoubt =
            write == Write.CTX_UPDATE && e.getMessage().contains("may have been made");
        expected = inDoubt ? List.of(OLD, changed) : List.of(OLD);
      }
      assertThat(contents(folder, write)).as("call %d of %d", failing, count).isIn(expected);
      assertThat(folder.files()).as("call %d", failing).containsExactly(write.file);
    }
  }

  /** A kill leaves what the folder holds at that moment, so a copy taken then stands for it. */
  @ParameterizedTest
  @EnumSource(Write.class)
  void aKillAtAnyCallLeavesTheOldDataOrTheNew(Write write, @TempDir Path copies)
      throws IOException {
    DataFolder folder = new DataFolder(home);
    writeOld(folder, write);
    List<Path> moments = new ArrayList<>();
    perform(
        engine(home),
        write,
        grows -> moments.add(snapshot(copies.resolve("call-" + moments.size()))));
    String changed = contents(folder, write);
    for (Path moment : moments) {
      requireWholeAndTidied(moment, write, changed);
    }
  }

  private Path snapshot(Path copy) throws IOException {
    Files.createDirectory(copy);
    for (String name : new DataFolder(home).files()) {
      String ofDeadProcess = name.replace("-" + ProcessHandle.current().pid() + "-", "-99999999-");
      Files.copy(home.resolve(name), copy.resolve(ofDeadProcess));
    }
    return copy;
  }

  private static void requireWholeAndTidied(Path place, Write write, String changed)
      throws IOException {
    DataFolder left = new DataFolder(place);
    assertThat(contents(left, write)).as("%s", place).isIn(OLD, changed);
    perform(engine(place), write, grows -> {});
    assertThat(left.files()).as("%s", place).containsExactly(write.file);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file('t.ctx':[1,2]).open().append(9.new(~+9:k,~:v).cursor())",
        "file('s.ctx').reset(file('t.ctx':[1,2]);k%3+1)"
      })
  void zonesChangeTogetherWhateverCallFailsOrIsTheLast(String change, @TempDir Path copies)
      throws IOException {
    String[] old = {
      ">file('s.ctx').create@y(#k,v).append(9.new(~:k,~*100:v).cursor()),movefile('3.t.ctx')",
      ">file('t.ctx':[1,2]).create@y(#k,v;k%3+1).append([{k:3,v:1},{k:4,v:2}].cursor())"
    };
    Function<Path, String> sums =
        place ->
            new DataFolder(place)
                .run("=3.(file(\"t.ctx\":~)).(if(~.exists(),~.open().cursor().total(sum(v))))");
    Script reset = engine(home).compile(String.join("\n", old).replace('\'', '"'));
    Script script = engine(home).compile(">usedisk(disk)," + change.replace('\'', '"'));
    reset.call().value();
    String before = sums.apply(home);
    List<Path> moments = new ArrayList<>();
    script
        .call()
        .set(
            "disk",
            new FailingDisk(
                grows -> moments.add(snapshot(copies.resolve("call-" + moments.size())))))
        .value();
    String after = sums.apply(home);
    assertThat(moments.stream().map(sums).distinct()).containsExactly(before, after);
    for (int failing = 0; failing < moments.size(); failing++) {
      reset.call().value();
      AtomicInteger left = new AtomicInteger(failing);
      Disk disk =
          new FailingDisk(
              grows -> {
                if (left.getAndDecrement() == 0) {
                  throw new IOException("the disk says no");
                }
              });
      Throwable failure = catchThrowable(() -> script.call().set("disk", disk).value());
      boolean committed = failure == null || failure.getMessage().contains("may have been made");
      assertThat(sums.apply(home)).as("call %d", failing).isEqualTo(committed ? after : before);
      assertThat(new DataFolder(home).files())
          .allMatch(name -> name.matches(".*\\.(ctx|committed)"));
    }
  }

  /** Dies in the middle of a write, once it has spilled or has added to the file. */
  static final class Dying {
    private Dying() {}

    public static void main(String[] arguments) {
      Path home = Path.of(arguments[0]);
      Write write = Write.valueOf(arguments[1]);
      perform(
          engine(home),
          write,
          grows -> {
            boolean spilled = write == Write.SORT_SPILL && new DataFolder(home).files().size() > 2;
            if (spilled || Files.size(home.resolve(write.file)) > 1000) {
              Runtime.getRuntime().halt(9);
            }
          });
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TEXT_APPEND", "SORT_SPILL"})
  void aLaterRunTidiesUpAfterAKilledProcess(Write write, @TempDir Path other) throws Exception {
    writeOld(new DataFolder(home), write);
    assertThat(Jvm.start(Dying.class, home.toString(), write.name()).waitFor()).isEqualTo(9);
    assertThat(new DataFolder(home).files()).hasSizeGreaterThan(1);
    // This process has just swept the folder under its present name.
    Path later = Files.move(home, other.resolve("later"));
    requireWholeAndTidied(later, write, OLD);
  }

  @Test
  void whatAnotherProgramAddedAfterAKillIsKept() throws Exception {
    DataFolder folder = killedWhileAppending();
    Files.writeString(home.resolve("t.csv"), "\n-1,-1", StandardOpenOption.APPEND);
    assertThat(folder.run("=T(\"t.csv\").m(-1).k")).isEqualTo("-1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatIsWrittenAgainAfterAKillIsNotCutBack(boolean deleted) throws Exception {
    DataFolder folder = killedWhileAppending();
    Path same = Files.copy(home.resolve("t.csv"), home.resolve("same.csv"));
    if (deleted) {
      Files.delete(home.resolve("t.csv"));
    }
    folder.run(">file(\"t.csv\").write@b(file(\"same.csv\").read@b())", "=file(\"t.csv\").read()");
    assertThat(home.resolve("t.csv")).hasSameBinaryContentAs(same);
  }

  @Test
  void aReaderThroughALinkSeesTheOldData() throws Exception {
    DataFolder folder = killedWhileAppending();
    Files.createSymbolicLink(home.resolve("link.csv"), home.resolve("t.csv"));
    assertThat(folder.run("=T(\"link.csv\").len()")).isEqualTo("3");
  }

  @Test
  void aFileThatIsMovedAfterAKillHasTheOldData() throws Exception {
    DataFolder folder = killedWhileAppending();
    assertThat(folder.run(">movefile(\"t.csv\",\"u.csv\")", "=T(\"u.csv\").len()")).isEqualTo("3");
    assertThat(folder.files()).containsExactly("u.csv");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aMoveToAnotherDiskReplacesTheTargetOrKeepsBothFiles(boolean fails) throws IOException {
    Files.writeString(home.resolve("from"), "new");
    Files.writeString(home.resolve("to"), "old");
    AtomicInteger moves = new AtomicInteger();
    Disk disk =
        new FailingDisk(
            grows -> {
              if (moves.getAndIncrement() == 0) {
                throw new AtomicMoveNotSupportedException("from", "to", "another disk");
              } else if (fails) {
                throw new IOException("the disk says no");
              }
            });
    engine(home)
        .compile(">usedisk(disk)\ntry\t>movefile@y(\"from\",\"to\")")
        .call()
        .set("disk", disk)
        .value();
    assertThat(home.resolve("to")).hasContent(fails ? "old" : "new");
    assertThat(new DataFolder(home).files())
        .isEqualTo(fails ? List.of("from", "to") : List.of("to"));
  }

  private DataFolder killedWhileAppending() throws Exception {
    DataFolder folder = new DataFolder(home);
    writeOld(folder, Write.TEXT_APPEND);
    assertThat(Jvm.start(Dying.class, home.toString(), "TEXT_APPEND").waitFor()).isEqualTo(9);
    return folder;
  }
}
