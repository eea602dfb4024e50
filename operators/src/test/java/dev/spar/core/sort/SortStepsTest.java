package dev.spar.core.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.spill.SpillFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SortStepsTest {
  @TempDir Path folder;

  private Execution run(String memory, int batchRows) {
    return new Execution(
        Jobs.job(
            Map.of(
                "spl.memory",
                memory,
                "spl.batchRows",
                "" + batchRows,
                "spl.threads",
                "3",
                "spl.tempPath",
                folder.toString())));
  }

  private static SortKeys byKey(Execution run) {
    return SortKeys.of(List.of(MemberExpr.field("key", Jobs.context(run.job()))), false, false);
  }

  private static Object[] field(Seq records, int field) {
    return Columns.field(records.column(), field).toArray();
  }

  /** With one byte every batch is a run, and there are too many to merge in one pass. */
  @ParameterizedTest
  @EnumSource(RandomColumns.class)
  void memoryDoesNotChangeTheResult(RandomColumns kind) {
    Column keys = kind.make(3000, new Random(2));
    for (String memory : List.of("1", "60k", "1g")) {
      Execution run = run(memory, 20);
      int[] order = Ordering.ascending(new Column[] {keys}, keys.size(), run.job());
      Seq sorted = run.collect(new Sort(byKey(run), true).open(Jobs.records(keys, run), run));

      assertThat(field(sorted, 1)).isEqualTo(WordColumn.ofInts(order, 0).toArray());
      assertThat(field(sorted, 0)).isEqualTo(keys.gather(order).toArray());
      assertThat(folder).isEmptyDirectory();
      assertThat(run.job().memory().reservation().tryGrow(run.job().memory().limit())).isTrue();
    }
  }

  @Test
  void closingEarlyDeletesTheFile() {
    Execution run = run("1", 20);
    Column keys = RandomColumns.FLOATS.make(200, new Random(3));
    try (Operator sorted = new Sort(byKey(run), true).open(Jobs.records(keys, run), run)) {
      assertThat(sorted.next()).isNotNull();
      assertThat(folder).isNotEmptyDirectory();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void failureDeletesTheFile() {
    for (int numbers : new int[] {50, 60, 2000}) {
      Execution run = run("1", 20);
      Column keys = Columns.concat(Seq.counting(1, numbers, 1).column(), Column.of(true));
      Operator sorted = new Sort(byKey(run), true).open(Jobs.records(keys, run), run);

      assertThatThrownBy(() -> run.collect(sorted)).hasMessageContaining("cannot compare");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void spillingKeepsRepeatedRecordsAndGroups() {
    Execution run = run("1", 20);
    Column rows = run.table(Shape.of("n"), new Column[] {Column.of(7, 8, 9)}, 3).column();
    Column repeated = rows.gather(new int[] {2, -1, 2, 0});
    Column groups = CodedColumn.allOf(new Lists(rows, new int[] {0, 1, 3}));
    try (SpillFile file = new SpillFile(run)) {
      Column[] back = file.read(file.write(repeated, groups, repeated));

      assertThat(Columns.field(back[0], 0).toArray()).containsExactly(9, null, 9, 7);
      assertThat(back[0].get(0)).isEqualTo(back[0].get(2)).isEqualTo(back[2].get(0));
      assertThat(field((Seq) back[1].get(1), 0)).containsExactly(8, 9);
    }
  }

  @ParameterizedTest
  @EnumSource(RandomColumns.class)
  void topNIsTheStartOfASort(RandomColumns kind) {
    Column keys = kind.make(9000, new Random(4));
    Execution run = run("1g", 50);
    int[] order = Ordering.ascending(new Column[] {keys}, keys.size(), run.job());
    for (int count : new int[] {0, 1, 40, 10_000}) {
      Seq best = run.collect(new TopN(byKey(run), count).open(Jobs.records(keys, run), run));

      int[] expected = Arrays.copyOf(order, Math.min(count, order.length));
      assertThat(field(best, 1)).isEqualTo(WordColumn.ofInts(expected, 0).toArray());
    }
  }

  @Test
  void groupTopNFilterDropsOnlyWhatEarlierMembersBeat() {
    Execution run = run("1g", 20);
    SortKeys down = SortKeys.of(List.of(MemberExpr.member(Jobs.context(run.job()))), true, true);
    Seq kept = new GroupTopNFilter(List.of(), down, 2).applyWhole(Seq.of(1, 5, 3, 2, 3, 9, 4), run);
    assertThat(kept).containsExactly(1, 5, 3, 3, 9);
  }
}
