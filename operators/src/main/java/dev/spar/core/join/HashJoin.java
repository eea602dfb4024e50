package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.expr.Traits;
import dev.spar.core.join.MergeJoin.Kind;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import dev.spar.core.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code join()}: indexes every operand but the first, and streams the first past them in order.
 *
 * @param names a field of the result for each operand
 * @param keys what each operand is matched on; a later one may have fewer than the first
 */
public record HashJoin(List<String> names, List<List<MemberExpr>> keys, Kind kind)
    implements Combination {
  /**
   * @param met for a full join, the ids of the keys that an earlier operand has
   */
  private record Side(Seq members, KeyIndex index, boolean @Nullable [] met) {}

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    return Operators.deferred(inputs, () -> start(inputs, run));
  }

  private Operator start(List<Operator> inputs, Execution run) {
    List<Side> sides = new ArrayList<>();
    for (int i = 1; i < inputs.size(); i++) {
      Seq members = RowNumbers.held(inputs.get(i), run);
      KeyIndex index = KeyIndex.of(members, keys.get(i));
      sides.add(new Side(members, index, kind == Kind.FULL ? new boolean[index.size()] : null));
    }
    Operator first = RowNumbers.orEmpty(inputs.get(0));
    Traits traits = Loops.traitsOf(keys.get(0));
    Function<Batch, @Nullable Batch> probe =
        batch -> probe(0, batch.column(), Loops.values(batch, keys.get(0)), sides, run);
    return kind == Kind.FULL
        ? RowNumbers.followedBy(Loops.each(first, run, traits, probe), () -> unmet(sides, run))
        : Loops.map(first, run, traits, probe);
  }

  /** The rows of a full join that lack the first operand: each later one probes those after it. */
  private List<Batch> unmet(List<Side> sides, Execution run) {
    List<Batch> batches = new ArrayList<>();
    for (int operand = 1; operand <= sides.size(); operand++) {
      Side side = sides.get(operand - 1);
      boolean[] met = Objects.requireNonNull(side.met);
      Ints unmet = new Ints();
      for (int id = 0; id < met.length; id++) {
        for (int nth = 0; !met[id] && nth < side.index.count(id); nth++) {
          unmet.add(side.index.row(id, nth));
        }
      }
      if (unmet.size() > 0) {
        int[] rows = unmet.toArray();
        Column[] values =
            operand == sides.size() ? new Column[0] : Loops.values(side.members, keys.get(operand));
        batches.add(
            probe(
                operand,
                side.members.column().gather(rows),
                RowNumbers.gather(values, rows),
                sides,
                run));
      }
    }
    return batches;
  }

  /** Joins members of one operand with the operands after it. */
  private Batch probe(
      int operand, Column members, Column[] values, List<Side> sides, Execution run) {
    int count = members.size();
    int[][] rows = new int[names.size()][];
    int[] places = null;
    for (int later = operand + 1; later < rows.length; later++) {
      Side side = sides.get(later - 1);
      int[] ids = side.index.find(values, count);
      ids = places == null ? ids : RowNumbers.at(ids, places);
      RowNumbers.mark(side.met, ids);
      int[] repeats;
      if (side.index.isUnique() || kind.filters()) {
        repeats = keep().among(ids);
        rows[later] = repeats == null ? ids : RowNumbers.at(ids, repeats);
      } else {
        Pairs pairs =
            side.index.pairs(
                ids, 0, ids.length, kind == Kind.INNER ? 0 : 1, Integer.MAX_VALUE, run.job());
        repeats = pairs.places();
        rows[later] = pairs.rows();
      }
      if (repeats != null) {
        places = places == null ? repeats : RowNumbers.at(places, repeats);
        for (int earlier = operand + 1; earlier < later; earlier++) {
          rows[earlier] = RowNumbers.at(rows[earlier], repeats);
        }
      }
    }
    Column own = places == null ? members : members.gather(places);
    if (kind.filters()) {
      return Batch.of(new Seq(own));
    }
    Column[] columns = new Column[rows.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] =
          i < operand
              ? Column.nulls(own.size())
              : i == operand ? own : sides.get(i - 1).members.column().gatherShared(rows[i]);
    }
    return Batch.of(run.table(Shape.of(names), columns, own.size()));
  }

  private Keep keep() {
    return Keep.of(kind == Kind.INNER || kind == Kind.MATCHED, kind == Kind.UNMATCHED);
  }

  @Override
  public Step.Origin origin() {
    return kind.filters() ? Step.Origin.INPUT : Step.Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>();
    keys.forEach(all::addAll);
    return all;
  }

  @Override
  public String toString() {
    return IntStream.range(0, names.size())
        .mapToObj(i -> names.get(i) + " by " + keys.get(i))
        .collect(
            Collectors.joining("; ", kind.name().toLowerCase(Locale.ROOT) + " hash join(", ")"));
  }
}
