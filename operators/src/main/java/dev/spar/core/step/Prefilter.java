package dev.spar.core.step;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Drops early the members that a later {@code select} would drop. That {@code select} still runs.
 * The condition meets members here that might never have reached it, so a failure keeps them.
 *
 * @param views how the steps in between would show a member to the condition, the nearest first.
 *     Each gives the field, or {@link #MEMBER}, that a name stands for
 * @param sortKeys those of a sort that lies in between. A key of both integers and strings sorts as
 *     text, so a member with a string is kept to show the sort that there was one
 */
public record Prefilter(
    MemberExpr condition, List<Map<String, String>> views, List<MemberExpr> sortKeys)
    implements BatchStep {
  /** In a view, stands for the whole member. No field has this name. */
  public static final String MEMBER = "\0~";

  @Override
  public Seq apply(Batch batch, Execution run) {
    return Seq.table(batch.members().home(), batch.members().column().gather(passing(batch)));
  }

  /** The indexes, in the batch's sequence, of the members that it keeps. */
  public int[] passing(Batch batch) {
    try {
      int[] rows = views.isEmpty() ? condition.matches(batch) : matchesInView(batch);
      for (MemberExpr key : sortKeys) {
        rows = withFirstString(rows, key.values(batch), batch.from());
      }
      return rows;
    } catch (SplException e) {
      if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.MEMORY_LIMIT) {
        throw e;
      }
      return Ints.range(batch.from(), batch.to());
    }
  }

  private int[] matchesInView(Batch batch) {
    Column members = batch.column();
    for (Map<String, String> view : views) {
      List<Column> columns = new ArrayList<>();
      for (String field : view.values()) {
        columns.add(
            field.equals(MEMBER) ? members.share() : Columns.fields(members, Shape.of(field))[0]);
      }
      members =
          Seq.table(
                  Shape.of(List.copyOf(view.keySet())),
                  columns.toArray(new Column[0]),
                  batch.size())
              .column();
    }
    int[] rows = condition.matches(Batch.of(new Seq(members)));
    Arrays.setAll(rows, i -> rows[i] + batch.from());
    return rows;
  }

  private static int[] withFirstString(int[] rows, Column keys, int offset) {
    int first = keys.mayHold(Type.STRING) ? 0 : keys.size();
    while (first < keys.size() && !(keys.get(first) instanceof String)) {
      first++;
    }
    int place = first == keys.size() ? 0 : Arrays.binarySearch(rows, offset + first);
    if (place >= 0) {
      return rows;
    }
    int[] more = Arrays.copyOf(rows, rows.length + 1);
    System.arraycopy(rows, ~place, more, ~place + 1, rows.length - ~place);
    more[~place] = offset + first;
    return more;
  }

  @Override
  public Origin origin() {
    return Origin.INPUT;
  }

  @Override
  public List<MemberExpr> expressions() {
    return Stream.concat(Stream.of(condition), sortKeys.stream()).toList();
  }

  @Override
  public String toString() {
    return "early select(" + condition + ")";
  }
}
