package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Combination;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join as SQL means it: flat records, in which a null key matches nothing. It indexes the second
 * input and streams the first past it, whose order it keeps.
 *
 * @param keys with none, every pair of rows is a candidate
 * @param condition what else a pair must satisfy, over the fields of the result
 */
public record TableJoin(
    Kind kind, List<Key> keys, @Nullable MemberExpr condition, Side streamed, Side indexed)
    implements Combination {

  public enum Kind {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    /** The rows of the first input that have a match, each once. */
    SEMI,
    /** Those that have none. */
    ANTI
  }

  public record Key(MemberExpr streamed, MemberExpr indexed, boolean nullsMatch) {
    @Override
    public String toString() {
      return streamed + (nullsMatch ? " is " : " = ") + indexed;
    }
  }

  /** The fields that an input gives to the result, and their names there. */
  public record Side(Shape fields, List<String> names) {}

  @Override
  public Operator open(List<Operator> inputs, Execution run) {
    Operator joined =
        Operators.deferred(inputs.get(0), () -> new Pass(inputs.get(1), run).over(inputs.get(0)));
    return Operators.of(
        joined::next,
        () -> {
          joined.close();
          inputs.forEach(Operator::close);
        });
  }

  @Override
  public List<MemberExpr> expressions() {
    List<MemberExpr> all = new ArrayList<>();
    for (Key key : keys) {
      all.add(key.streamed);
      all.add(key.indexed);
    }
    if (condition != null) {
      all.add(condition);
    }
    return all;
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT)
        + (keys.isEmpty() ? " loop join" : " hash join on " + keys)
        + (condition == null ? "" : " where " + condition);
  }

  /** Streamed rows, with the id of each one's key in the index. */
  private record Probe(Column members, int[] ids) {}

  private final class Pass {
    private final Execution run;
    private final Column held;
    private final KeyIndex index;
    private final List<MemberExpr> probeKeys = keys.stream().map(Key::streamed).toList();
    private final Shape shape =
        Shape.of(Stream.concat(streamed.names.stream(), indexed.names.stream()).toList());

    /** Which held rows have had a match, if the others are wanted too. */
    private final boolean @Nullable [] met;

    Pass(Operator input, Execution run) {
      this.run = run;
      Seq members = Rows.held(input, run);
      held = members.column();
      index = KeyIndex.of(members, keys.stream().map(Key::indexed).toList());
      met = kind == Kind.RIGHT || kind == Kind.FULL ? new boolean[members.size()] : null;
    }

    Operator over(Operator input) {
      Operator pairs =
          index.isUnique() || (filters() && condition == null)
              ? Operators.map(input, batch -> joinSingle(probe(batch)))
              : inPieces(run.read(input, this::probe));
      return met == null ? pairs : Rows.followedBy(run.read(pairs), () -> List.of(unmet(met)));
    }

    private boolean filters() {
      return kind == Kind.SEMI || kind == Kind.ANTI;
    }

    private Probe probe(Batch batch) {
      Column[] values = Loops.values(batch, probeKeys);
      int[] ids = index.find(values, batch.size());
      for (int key = 0; key < values.length; key++) {
        boolean check = !keys.get(key).nullsMatch && values[key].mayHold(Type.NULL);
        for (int row = 0; check && row < ids.length; row++) {
          ids[row] = values[key].isNull(row) ? -1 : ids[row];
        }
      }
      return new Probe(batch.column(), ids);
    }

    /** Cuts each batch so that no task makes many more pairs than a batch would hold. */
    private Operator inPieces(Pull<Probe> probes) {
      return new Operator() {
        private Probe probe = new Probe(Column.empty(), new int[0]);
        private int position;

        @Override
        public @Nullable Task next() {
          while (position == probe.ids.length) {
            Probe following = probes.next();
            if (following == null) {
              return null;
            }
            probe = following;
            position = 0;
          }
          int from = position;
          for (long pairs = 0;
              position < probe.ids.length && pairs < Thresholds.JOIN_TASK_PAIRS;
              position++) {
            pairs += index.count(probe.ids[position]);
          }
          Probe piece =
              new Probe(
                  probe.members.slice(from, position),
                  Arrays.copyOfRange(probe.ids, from, position));
          return () -> joinMany(piece);
        }

        @Override
        public void close() {
          probes.close();
        }
      };
    }

    /** Where one match is all that a row can have, or needs. */
    private Batch joinSingle(Probe probe) {
      if (condition != null) {
        return joinMany(probe);
      }
      Rows.mark(met, probe.ids);
      boolean keepsAll = kind == Kind.LEFT || kind == Kind.FULL;
      int[] places = Keep.of(!keepsAll && kind != Kind.ANTI, kind == Kind.ANTI).among(probe.ids);
      Column members = places == null ? probe.members : probe.members.gather(places);
      return filters()
          ? alone(members)
          : pairs(members, places == null ? probe.ids : Rows.at(probe.ids, places));
    }

    private Batch joinMany(Probe probe) {
      int candidates = 0;
      for (int id : probe.ids) {
        candidates += index.count(id);
      }
      int[] places = new int[candidates];
      int[] rows = new int[candidates];
      for (int place = 0, at = 0; place < probe.ids.length; place++) {
        for (int nth = 0, count = index.count(probe.ids[place]); nth < count; nth++, at++) {
          places[at] = place;
          rows[at] = index.row(probe.ids[place], nth);
        }
      }
      if (condition != null) {
        int[] kept = condition.matches(pairs(probe.members.gather(places), rows));
        places = Rows.at(places, kept);
        rows = Rows.at(rows, kept);
      }
      Rows.mark(met, rows);
      return kind == Kind.INNER || kind == Kind.RIGHT
          ? pairs(probe.members.gather(places), rows)
          : byStreamedRow(probe.members, places, rows);
    }

    /** For the kinds that ask whether a streamed row had any match. */
    private Batch byStreamedRow(Column members, int[] places, int[] rows) {
      Ints keptPlaces = new Ints();
      Ints keptRows = new Ints();
      for (int place = 0, at = 0; place < members.size(); place++) {
        int first = at;
        for (; at < places.length && places[at] == place; at++) {
          if (!filters()) {
            keptPlaces.add(place);
            keptRows.add(rows[at]);
          }
        }
        if ((at > first) == (kind == Kind.SEMI)) {
          keptPlaces.add(place);
          keptRows.add(-1);
        }
      }
      return pairs(members.gather(keptPlaces.toArray()), keptRows.toArray());
    }

    private Batch unmet(boolean[] matched) {
      int[] rows = IntStream.range(0, matched.length).filter(row -> !matched[row]).toArray();
      return pairs(Column.nulls(rows.length), rows);
    }

    private Batch alone(Column members) {
      return pairs(members, Rows.unmatched(members.size()));
    }

    private Batch pairs(Column members, int[] rows) {
      Column[] columns = Arrays.copyOf(Columns.fields(members, streamed.fields), shape.size());
      Column[] others = Columns.fields(Rows.members(held, rows), indexed.fields);
      System.arraycopy(others, 0, columns, streamed.fields.size(), others.length);
      return Batch.of(run.table(shape, columns, rows.length));
    }
  }
}
