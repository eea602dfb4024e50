package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The indexed rows of a {@link TableJoin} that are in memory, and their matches with streamed rows.
 * Any thread may probe it.
 */
final class JoinTable {
  private static final int ALL = Integer.MAX_VALUE;

  private final TableJoin join;
  private final Execution run;
  private final Shape shape;
  private final Column members;
  private final Column[] values;
  private final KeyIndex index;
  private final @Nullable RangeIndex ordered;

  /** Which rows have had a match, if the others are wanted too. */
  private final boolean @Nullable [] met;

  /**
   * @param values those of {@link TableJoin#indexedValues}
   * @param known in their place, the index on the keys of a join without ranges
   */
  JoinTable(
      TableJoin join, Column members, Column[] values, @Nullable KeyIndex known, Execution run) {
    this.join = join;
    this.run = run;
    this.members = members;
    int keyCount = join.keys().size();
    this.values =
        known != null
            ? new Column[0]
            : Arrays.copyOfRange(values, keyCount, keyCount + join.ranges().size());
    shape =
        Shape.of(
            Stream.concat(join.streamed().names().stream(), join.indexed().names().stream())
                .toList());
    index =
        known != null
            ? known
            : new KeyIndex(
                Arrays.copyOf(values, keyCount),
                members.size(),
                key -> join.keys().get(key).codesMatch(),
                run);
    ordered = index.isUnique() ? null : rangeIndex();
    met = join.kind().keepsUnmatchedIndexed() ? new boolean[members.size()] : null;
  }

  private @Nullable RangeIndex rangeIndex() {
    if (values.length == 0 || !RangeIndex.areComparable(values[0], values[0])) {
      return null;
    }
    RangeIndex.Second second =
        values.length > 1 && RangeIndex.areComparable(values[1], values[1])
            ? new RangeIndex.Second(values[1], join.ranges().get(1).low() != null ? 1 : -1)
            : null;
    return new RangeIndex(index, values[0], second, join.ranges().get(0).nullsMatch(), run.job());
  }

  /** Whether a batch of streamed rows gives no more records than it has rows. */
  boolean givesFew() {
    return index.isUnique() || join.kind().filters();
  }

  /**
   * The rows that have had no match, once all streamed rows have passed; none unless the join keeps
   * them.
   */
  int[] unmatched() {
    boolean[] matched = met == null ? new boolean[0] : met;
    return IntStream.range(0, matched.length).filter(row -> !matched[row]).toArray();
  }

  /** The result's records for streamed members, or nulls, and as many indexed rows. */
  Batch records(Column streamed, int[] rows) {
    Shape fields = join.streamed().fields();
    Column[] columns = Arrays.copyOf(Columns.fields(streamed, fields), shape.size());
    Column[] others = Columns.fields(members.gatherShared(rows), join.indexed().fields());
    System.arraycopy(others, 0, columns, fields.size(), others.length);
    return Batch.of(run.table(shape, columns, rows.length));
  }

  /**
   * @param given those of {@link TableJoin#streamedValues}
   */
  Probe probe(Column streamed, Column[] given) {
    return new Probe(streamed, given);
  }

  /** The streamed rows up to {@code to}, and the work of finding their candidates. */
  record Piece(int from, int to, Supplier<Pairs> candidates) {}

  /** A batch of streamed rows, with the id of each one's key. */
  final class Probe {
    private final Column streamed;
    private final int[] ids;

    /** The ends of the first range, and an end of the second; null where there is none to use. */
    private final @Nullable Column lows;

    private final @Nullable Column highs;
    private final @Nullable Column limits;

    private Probe(Column streamed, Column[] given) {
      this.streamed = streamed;
      ids = index.find(given, streamed.size());
      int next = 0;
      for (TableJoin.Key key : join.keys()) {
        dropNulls(given[next++], key.nullsMatch());
      }
      @Nullable Column[] ends = new Column[4];
      for (int i = 0; ordered != null && i < values.length; i++) {
        TableJoin.Range range = join.ranges().get(i);
        for (int end = 0; end < 2; end++) {
          if ((end == 0 ? range.low() : range.high()) != null) {
            Column column = given[next++];
            dropNulls(column, range.nullsMatch());
            ends[2 * i + end] = RangeIndex.areComparable(values[i], column) ? column : null;
          }
        }
      }
      lows = ends[0];
      highs = ends[1];
      limits = values.length > 1 && join.ranges().get(1).low() != null ? ends[2] : ends[3];
    }

    private void dropNulls(Column given, boolean nullsMatch) {
      for (int row = 0, end = !nullsMatch && given.mayHold(Type.NULL) ? ids.length : 0;
          row < end;
          row++) {
        ids[row] = given.isNull(row) ? -1 : ids[row];
      }
    }

    int size() {
      return ids.length;
    }

    /** The rows from one on, as many as give a task its share of pairs. */
    Piece piece(int from) {
      return piece(ids, from, ALL);
    }

    private Piece piece(int[] wanted, int from, int most) {
      int to = from;
      if (ordered == null) {
        for (long pairs = 0; to < wanted.length && pairs < Thresholds.JOIN_TASK_PAIRS; to++) {
          pairs += Math.min(most, index.count(wanted[to]));
        }
        int end = to;
        return new Piece(from, end, () -> index.pairs(wanted, from, end, 0, most, run.job()));
      }
      Ints places = new Ints();
      Ints rows = new Ints();
      for (; to < wanted.length && rows.size() < Thresholds.JOIN_TASK_PAIRS; to++) {
        if (wanted[to] >= 0) {
          ordered.collect(
              ordered.within(wanted[to], lows, highs, to),
              limits,
              to,
              most == ALL ? ALL : rows.size() + most,
              rows);
        }
        while (places.size() < rows.size()) {
          places.add(to);
        }
      }
      return new Piece(from, to, () -> new Pairs(places.toArray(), rows.toArray()));
    }

    /** The pairs of a piece that meet the condition. */
    Pairs matches(Piece piece) {
      run.job().checkCancelled();
      Pairs pairs = piece.candidates.get();
      if (ordered != null && !join.kind().filters()) {
        sortRowsOfEachPlace(pairs);
      }
      MemberExpr condition = join.condition();
      if (condition != null && pairs.rows().length > 0) {
        pairs = pairs.at(condition.matches(recordsOf(pairs)));
      }
      RowNumbers.mark(met, pairs.rows());
      return pairs;
    }

    /**
     * For each streamed row, a row that it matches, or -1. Where keys repeat, the join must only
     * filter.
     */
    int[] anyMatch() {
      if (join.condition() == null && ordered == null) {
        RowNumbers.mark(met, ids);
        return index.isUnique()
            ? ids
            : Arrays.stream(ids).map(id -> id < 0 ? -1 : index.row(id, 0)).toArray();
      }
      int[] found = RowNumbers.unmatched(ids.length);
      int[] open = ids.clone();
      // Most rows that have a match have one among their first few candidates.
      for (int most : new int[] {Thresholds.FIRST_CANDIDATES, ALL}) {
        for (int from = 0; from < open.length; ) {
          Piece piece = piece(open, from, most);
          Pairs pairs = matches(piece);
          for (int at = 0; at < pairs.rows().length; at++) {
            found[pairs.places()[at]] = pairs.rows()[at];
          }
          from = piece.to;
        }
        Arrays.setAll(
            open, place -> found[place] < 0 && index.count(ids[place]) > most ? ids[place] : -1);
      }
      return found;
    }

    Batch recordsOf(Pairs pairs) {
      return records(streamed.gather(pairs.places()), pairs.rows());
    }

    /** The batch's whole result, in a join that {@link #givesFew}. */
    Batch result() {
      int[] rows = anyMatch();
      TableJoin.Kind kind = join.kind();
      int[] places =
          Keep.of(!kind.keepsUnmatchedStreamed(), kind == TableJoin.Kind.ANTI).among(rows);
      Column kept = places == null ? streamed : streamed.gather(places);
      return records(
          kept,
          kind.filters()
              ? RowNumbers.unmatched(kept.size())
              : places == null ? rows : RowNumbers.at(rows, places));
    }

    /** A piece's result, in any other join. */
    Batch result(Piece piece) {
      Pairs pairs = matches(piece);
      return recordsOf(
          join.kind().keepsUnmatchedStreamed() ? pairs.padded(piece.from, piece.to) : pairs);
    }
  }

  /** A range gives rows in the order of their values, but the result has them in their own. */
  private static void sortRowsOfEachPlace(Pairs pairs) {
    int[] places = pairs.places();
    for (int from = 0, to = 0; from < places.length; from = to) {
      while (to < places.length && places[to] == places[from]) {
        to++;
      }
      Arrays.sort(pairs.rows(), from, to);
    }
  }
}
