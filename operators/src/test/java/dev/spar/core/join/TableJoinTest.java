package dev.spar.core.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.core.data.Column;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.Location;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.join.TableJoin.Kind;
import dev.spar.core.join.TableJoin.Range;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Jobs;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableJoinTest {
  private static final Shape LEFT = Shape.of("i", "k", "x", "y");
  private static final Shape RIGHT = Shape.of("j", "key", "lo", "hi");

  @TempDir Path folder;
  private Context context;

  /** The first field is less than the second. */
  private record Less(String low, String high) {}

  private static final List<List<Less>> CONDITIONS =
      List.of(
          List.of(new Less("x", "lo")),
          List.of(new Less("lo", "x")),
          List.of(new Less("x", "lo"), new Less("lo", "y")),
          List.of(new Less("lo", "x"), new Less("x", "hi")),
          List.of(new Less("y", "hi"), new Less("lo", "x")));

  @ParameterizedTest
  @EnumSource(Kind.class)
  void agreesWithNestedLoopsInAnyMemory(Kind kind) {
    Random random = new Random(kind.ordinal());
    Seq left = table(LEFT, 60, random);
    Seq right = table(RIGHT, 70, random);
    for (List<Less> condition : CONDITIONS) {
      for (boolean keyed : new boolean[] {false, true}) {
        for (String memory : List.of("1", "1g")) {
          assertThat(join(kind, left, right, keyed, condition, memory))
              .as("%s, keyed %s, memory %s", condition, keyed, memory)
              .isEqualTo(byLoops(kind, left, right, keyed, condition));
        }
      }
    }
  }

  /** Bounds of one type are found by their ranks, wherever in its span the values lie. */
  @Test
  void agreesWithNestedLoopsOnOneTypeOfBound() {
    Random random = new Random(1);
    List<List<Object>> pools =
        List.of(
            List.of(-7, 0, 1, 2, 3, 5, 40, 41, 1000),
            List.of(Long.MIN_VALUE, -1L, 0L, 2L, 3L, Long.MAX_VALUE),
            List.of(Double.NEGATIVE_INFINITY, -2.5, -0.0, 0.0, 1.0, 2.5, 1e300, Double.NaN),
            List.of(2));
    for (List<Object> limits : pools) {
      for (List<Object> held : pools) {
        Seq left = table(LEFT, limits, random);
        Seq right = table(RIGHT, held, random);
        for (List<Less> condition : CONDITIONS) {
          boolean keyed = random.nextInt(3) == 0;
          assertThat(join(Kind.INNER, left, right, keyed, condition, "1g"))
              .as("%s between %s and %s", condition, limits, held)
              .isEqualTo(byLoops(Kind.INNER, left, right, keyed, condition));
        }
      }
    }
  }

  private static Seq table(Shape shape, List<Object> values, Random random) {
    Column[] columns = new Column[4];
    Arrays.setAll(
        columns,
        field -> Column.of(random.ints(24, 0, values.size()).mapToObj(values::get).toArray()));
    columns[0] = Seq.counting(0, 24, 1).column();
    columns[1] = numbers(24, 2, random);
    return Seq.table(shape, columns, 24);
  }

  /** Ten billion pairs would not be tested in any time that a test has. */
  @Test
  void intervalsAreNotFoundByLooping() {
    int size = 100_000;
    Column numbers = Seq.counting(0, size, 1).column();
    Column odd = Seq.counting(1, size, 2).column();
    Seq left = Seq.table(LEFT, new Column[] {numbers, numbers, odd, odd}, size);
    Column[] intervals = {
      numbers, numbers, Seq.counting(0, size, 2).column(), Seq.counting(2, size, 2).column()
    };
    Seq right = Seq.table(RIGHT, intervals, size);

    assertThat(join(Kind.INNER, left, right, false, CONDITIONS.get(3), "1g"))
        .hasSize(size)
        .allMatch(pair -> pair.get(0).equals(pair.get(1)));
    assertThat(join(Kind.SEMI, left, right, false, CONDITIONS.get(0), "1g")).hasSize(size - 1);
  }

  private static Seq table(Shape shape, int size, Random random) {
    Column[] columns = new Column[4];
    columns[0] = Seq.counting(0, size, 1).column();
    columns[1] = numbers(size, 5, random);
    columns[2] = numbers(size, 30, random);
    columns[3] = numbers(size, 30, random);
    return Seq.table(shape, columns, size);
  }

  private static Column numbers(int size, int bound, Random random) {
    Object[] values = new Object[size];
    for (int row = 0; row < size; row++) {
      int value = random.nextInt(bound);
      Object[] spellings = {null, value, value, (double) value, BigDecimal.valueOf(10L * value, 1)};
      values[row] = spellings[random.nextInt(spellings.length)];
    }
    return Column.of(values);
  }

  private MemberExpr field(String name) {
    return MemberExpr.field(name, context);
  }

  private List<List<Object>> join(
      Kind kind, Seq left, Seq right, boolean keyed, List<Less> condition, String memory) {
    Execution run =
        new Execution(
            Jobs.job(
                Map.of(
                    "spl.memory",
                    memory,
                    "spl.batchRows",
                    "" + left.size() / 6,
                    "spl.tempPath",
                    folder.toString())));
    context = Jobs.context(run.job());
    List<Expr> terms = new ArrayList<>();
    List<Range> ranges = new ArrayList<>();
    for (Less less : condition) {
      terms.add(
          new Comparison(
              Location.NOWHERE,
              Comparison.Kind.LESS,
              field(less.low).expr(),
              field(less.high).expr()));
      ranges.add(
          RIGHT.indexOf(less.low) >= 0
              ? new Range(field(less.low), null, field(less.high), true)
              : new Range(field(less.high), field(less.low), null, true));
    }
    if (condition.equals(CONDITIONS.get(2))) {
      ranges = List.of(new Range(field("lo"), field("x"), field("y"), true));
    }
    TableJoin join =
        new TableJoin(
            kind,
            keyed ? List.of(new TableJoin.Key(field("k"), field("key"), false)) : List.of(),
            field("x").with(terms.size() == 1 ? terms.get(0) : Logic.all(Location.NOWHERE, terms)),
            new TableJoin.Side(LEFT, LEFT.names()),
            new TableJoin.Side(RIGHT, RIGHT.names()),
            ranges);
    Seq rows =
        run.collect(
            join.open(
                List.of(
                    Operators.scan(left, run.batchRows()), Operators.scan(right, run.batchRows())),
                run));
    assertThat(folder).isEmptyDirectory();
    List<List<Object>> pairs = new ArrayList<>();
    for (Object row : rows == null ? Seq.empty() : rows) {
      pairs.add(Arrays.asList(((Rec) row).get("i"), ((Rec) row).get("j")));
    }
    return pairs;
  }

  private static List<List<Object>> byLoops(
      Kind kind, Seq left, Seq right, boolean keyed, List<Less> condition) {
    List<List<Object>> pairs = new ArrayList<>();
    boolean[] met = new boolean[right.size()];
    for (int i = 0; i < left.size(); i++) {
      Rec a = (Rec) left.get(i);
      int[] matches =
          IntStream.range(0, right.size())
              .filter(j -> matches(a, (Rec) right.get(j), keyed, condition))
              .toArray();
      for (int j : kind == Kind.SEMI || kind == Kind.ANTI ? new int[0] : matches) {
        pairs.add(List.of(i, j));
        met[j] = true;
      }
      if (matches.length > 0
          ? kind == Kind.SEMI
          : List.of(Kind.LEFT, Kind.FULL, Kind.ANTI).contains(kind)) {
        pairs.add(Arrays.asList(i, null));
      }
    }
    for (int j = 0; j < met.length; j++) {
      if (!met[j] && (kind == Kind.RIGHT || kind == Kind.FULL)) {
        pairs.add(Arrays.asList(null, j));
      }
    }
    return pairs;
  }

  private static boolean matches(Rec a, Rec b, boolean keyed, List<Less> condition) {
    return (!keyed || (a.get("k") != null && Values.equal(a.get("k"), b.get("key"))))
        && condition.stream()
            .allMatch(less -> Values.compare(value(less.low, a, b), value(less.high, a, b)) < 0);
  }

  private static Object value(String field, Rec a, Rec b) {
    return LEFT.indexOf(field) >= 0 ? a.get(field) : b.get(field);
  }
}
