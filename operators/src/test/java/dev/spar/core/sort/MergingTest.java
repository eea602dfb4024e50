package dev.spar.core.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.join.MergeJoin;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Merges and merge joins of random inputs in tiny batches, against nested loops. */
class MergingTest {
  private static final int KEYS = 12;

  private final Random random = new Random(5);
  private final Execution run = new Execution(Jobs.job(Map.of("spl.batchRows", "4")));
  private final List<MemberExpr> key = List.of(MemberExpr.field("key", Jobs.context(run.job())));

  @ParameterizedTest
  @EnumSource(MergeJoin.Kind.class)
  void joinGivesEveryCombination(MergeJoin.Kind kind) {
    for (int trial = 0; trial < 200; trial++) {
      int[][] inputs = inputs();
      List<MergeJoin.Side> sides = Collections.nCopies(inputs.length, new MergeJoin.Side("s", key));
      Seq joined =
          run.collect(new MergeJoin(sides, kind).open(streams(inputs, trial % 2 == 0), run));

      List<List<Object>> actual = new ArrayList<>();
      for (Object member : joined) {
        Rec record = (Rec) member;
        Object[] parts =
            record.shape().indexOf("row") >= 0 ? new Object[] {record} : record.values();
        actual.add(
            Stream.of(parts).map(part -> part == null ? -1 : ((Rec) part).get("row")).toList());
      }
      List<List<Object>> expected = new ArrayList<>();
      for (int value = 0; value < KEYS; value++) {
        expected.addAll(combinations(inputs, value, kind));
      }
      assertThat(actual).as(Arrays.deepToString(inputs)).isEqualTo(expected);
    }
  }

  private static List<List<Object>> combinations(int[][] inputs, int value, MergeJoin.Kind kind) {
    long present = Stream.of(inputs).filter(input -> !rowsOf(input, value).isEmpty()).count();
    boolean inFirst = !rowsOf(inputs[0], value).isEmpty();
    boolean wanted =
        switch (kind) {
          case INNER, MATCHED -> present == inputs.length;
          case LEFT -> inFirst;
          case FULL -> present > 0;
          case UNMATCHED -> inFirst && present == 1;
        };
    boolean filters = kind == MergeJoin.Kind.MATCHED || kind == MergeJoin.Kind.UNMATCHED;
    List<List<Object>> all = wanted ? List.of(List.of()) : List.of();
    for (int input = 0; input < (filters ? 1 : inputs.length); input++) {
      List<Integer> rows = rowsOf(inputs[input], value);
      List<List<Object>> longer = new ArrayList<>();
      for (List<Object> start : all) {
        for (Integer row : rows.isEmpty() ? List.of(-1) : rows) {
          longer.add(Stream.concat(start.stream(), Stream.of(row)).toList());
        }
      }
      all = longer;
    }
    return all;
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL", "UNION", "INTERSECTION", "DIFFERENCE"})
  void mergePairsOffEqualKeys(Pairing pairing) {
    for (int trial = 0; trial < 200; trial++) {
      int[][] inputs = inputs();
      OrderedMerge merge = new OrderedMerge(SortKeys.of(key, false, false), false, pairing);
      Seq merged = run.collect(merge.open(streams(inputs, false), run));

      List<Object> expected = new ArrayList<>();
      for (int value = 0; value < KEYS; value++) {
        expected.addAll(kept(inputs, value, pairing));
      }
      Object[] actual =
          merged == null ? new Object[0] : Columns.field(merged.column(), 1).toArray();
      assertThat(actual).as(Arrays.deepToString(inputs)).isEqualTo(expected.toArray());
    }
  }

  private static List<Integer> kept(int[][] inputs, int value, Pairing pairing) {
    List<Integer> kept = new ArrayList<>(rowsOf(inputs[0], value));
    int firstCount = kept.size();
    for (int input = 1; input < inputs.length; input++) {
      List<Integer> rows = rowsOf(inputs[input], value);
      int paired = Math.min(kept.size(), rows.size());
      switch (pairing) {
        case UNION -> kept.addAll(rows.subList(paired, rows.size()));
        case INTERSECTION -> kept.subList(paired, kept.size()).clear();
        case DIFFERENCE -> {
          while (kept.size() > Math.max(0, firstCount - rows.size())) {
            kept.remove(0);
          }
        }
        default -> kept.addAll(rows);
      }
    }
    return kept;
  }

  @Test
  void disorderIsFoundWithinAndBetweenBatches() {
    for (int[] keys : new int[][] {{1, 5, 2}, {1, 2, 3, 5, 2}}) {
      OrderedMerge merge = new OrderedMerge(SortKeys.of(key, false, false), false, Pairing.ALL);
      Operator merged = merge.open(streams(new int[][] {{1}, keys}, false), run);

      assertThatThrownBy(() -> run.collect(merged))
          .hasMessageContaining("input 2 is out of order: the key 2 comes after 5");
    }
  }

  private int[][] inputs() {
    int[][] inputs = new int[2 + random.nextInt(2)][];
    Arrays.setAll(
        inputs,
        i -> random.ints(random.nextInt(20), 0, 1 + random.nextInt(KEYS)).sorted().toArray());
    return inputs;
  }

  private List<Operator> streams(int[][] inputs, boolean asText) {
    List<Operator> streams = new ArrayList<>();
    for (int[] keys : inputs) {
      Object[] texts = Arrays.stream(keys).mapToObj(k -> k == 0 ? null : "k" + (10 + k)).toArray();
      streams.add(Jobs.records(asText ? Column.of(texts) : WordColumn.ofInts(keys, 0), run));
    }
    return streams;
  }

  private static List<Integer> rowsOf(int[] keys, int value) {
    return IntStream.range(0, keys.length).filter(row -> keys[row] == value).boxed().toList();
  }
}
