package dev.spar.adapters.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Pull;
import dev.spar.core.job.Job;
import dev.spar.core.source.Retyped;
import dev.spar.core.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextSourceTest {
  /** More rows than the sample holds. */
  private static final int MANY = 150_000;

  @TempDir Path folder;

  private TextFiles late(String early, String last) throws IOException {
    return new TextFiles(folder)
        .holding("v,pad\n" + (early + ",abcdefgh\n").repeat(MANY) + last + ",x\n");
  }

  @Test
  void aLateCodeRetypesTheColumnOfAScanThatGoesByTheSample() throws IOException {
    try (Job job = late("12", "007").job()) {
      Source source = new TextSource(TextFiles.request(job, "tc"));
      Execution run = new Execution(job);
      run.allowGuesses();
      assertThatThrownBy(() -> run.collect(source.scan(run)))
          .isInstanceOf(Retyped.class)
          .hasMessageContainingAll("line " + (MANY + 2), "v:string");
      assertThat(TextFiles.rows(source, job).get(0).get(0)).isEqualTo("12");
    }
  }

  @Test
  void aCleanFileIsReadOnceByARunThatCanStartAgain() throws IOException {
    try (Job job = late("12", "13").job()) {
      AtomicInteger opened = new AtomicInteger();
      DataFile stored = DataFile.local(job, "t.csv", null);
      DataFile.Content counted =
          () -> {
            opened.incrementAndGet();
            return stored.open();
          };
      DataFile file = DataFile.readOnly(job, "t.csv", null, counted);
      Source source =
          new TextSource(new TextRequest(file, TextFiles.options("tc"), List.of(), null));
      Execution run = new Execution(job);
      run.allowGuesses();
      assertThat(run.verified(() -> run.collect(source.scan(run)).size())).isEqualTo(MANY + 1);
      assertThat(opened).hasValue(1);
    }
  }

  @Test
  void aLateValueThatLeavesEarlierOnesAloneIsJustRead() throws IOException {
    assertThat(late("A1", "007").read("tc").get(MANY).get(0)).isEqualTo("007");
    assertThat(late("12", "\"1,250\"").read("tc").get(MANY).get(0)).isEqualTo(1250);
    assertThat(late("1.5", "none").read("tc").get(MANY).get(0)).isEqualTo("none");
    assertThat(late("", "2.1.2020").read("tc").get(MANY).get(0))
        .isEqualTo(LocalDate.of(2020, 1, 2));
  }

  @Test
  void samplingGoesOnWhileDatesAreAmbiguous() throws IOException {
    assertThat(late("1/2/2020", "13/2/2020").read("tc").get(0).get(0))
        .isEqualTo(LocalDate.of(2020, 2, 1));
    assertThatThrownBy(() -> late("1/2/2020", "2/2/2020").read("tc"))
        .hasMessageContaining("ambiguous");
  }

  @Test
  void anErrorNamesThePhysicalLine() throws IOException {
    TextFiles files = late("\"a\r\nb\"", "1,2");
    assertThatThrownBy(() -> files.read("tc"))
        .hasMessageContaining("t.csv, line " + (2 * MANY + 2));
  }

  @Test
  void onlyTheColumnsThatAreReadAreDecoded() throws IOException {
    try (Job job = new TextFiles(folder).holding("n,s\n1,a\n2,é".getBytes(ISO_8859_1)).job()) {
      Source source = new TextSource(TextFiles.request(job, "tc"));
      assertThat(TextFiles.rows(source.withFields(List.of("n")), job))
          .containsExactly(List.of(1), List.of(2));
      assertThatThrownBy(() -> TextFiles.rows(source, job))
          .hasMessageContainingAll("charset", "line 3");
    }
  }

  @Test
  void aLineMayBeLongerThanAMorselButNotThanTheLimit() throws IOException {
    String wide = "x".repeat(3 << 20);
    TextFiles files = new TextFiles(folder).holding("1," + wide + "\n2,y");
    assertThat(files.read("c").equals(List.of(List.of(1, wide), List.of(2, "y")))).isTrue();
    assertThatThrownBy(() -> files.with("spl.maxLineBytes", "1m").read("c"))
        .hasMessageContainingAll("line 1", "spl.maxLineBytes");
  }

  @Test
  void utf16WithoutItsMarkAsksForTheCharset() throws IOException {
    TextFiles files = new TextFiles(folder).holding("1,2".getBytes(UTF_16LE));
    assertThatThrownBy(() -> files.read("c")).hasMessageContaining("charset");
  }

  @Test
  void configuredNullWordsMayBeNumbers() throws IOException {
    TextFiles files =
        new TextFiles(folder).holding("1,null\n-999,NA").with("spl.nullStrings", "-999, na");
    assertThat(files.read("c")).containsExactly(List.of(1, "null"), Arrays.asList(null, null));
  }

  @Test
  void batchesKeepToASmallSetting() throws IOException {
    try (Job job = new TextFiles(folder).holding("1\n".repeat(10)).with("spl.batchRows", 3).job()) {
      Execution run = new Execution(job);
      List<Integer> sizes = new ArrayList<>();
      try (Pull<Batch> batches = run.read(new TextSource(TextFiles.request(job, "")).scan(run))) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          sizes.add(batch.size());
        }
      }
      assertThat(sizes).allMatch(size -> size <= 3);
      assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(10);
    }
  }

  @Test
  void compressedTextInAnotherCharsetSurvivesAppendingAndReading() {
    TextFiles files = new TextFiles(folder);
    String wide = "Zoë, 北京 ".repeat(4).trim();
    Column[] columns = {Seq.counting(1, 60_000, 1).column().share(), Column.repeat(wide, 60_000)};
    Seq table = Seq.table(Shape.of("n", "s"), columns, 60_000);
    files.write("t.csv.gz", "UTF-16", true, table);
    files.write("t.csv.gz", null, true, table);
    try (Job job = files.job()) {
      DataFile file = DataFile.local(job, "t.csv.gz", null);
      List<List<Object>> rows =
          TextFiles.rows(
              new TextSource(new TextRequest(file, TextFiles.options("tc"), List.of(), null)), job);
      assertThat(rows.size()).isEqualTo(120_000);
      assertThat(rows.get(60_000)).containsExactly(1, wide);
      assertThat(rows.get(119_999)).containsExactly(60_000, wide);
    }
  }

  @Test
  void aCharacterThatTheCharsetLacksLeavesNoFile() {
    assertThatThrownBy(
            () -> new TextFiles(folder).write("out/t.csv", "ISO-8859-1", false, Seq.of("北")))
        .hasMessageContaining("charset");
    assertThat(folder).isEmptyDirectory();
  }
}
