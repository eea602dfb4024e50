package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.FilteredSource;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.RowTest;
import dev.spar.core.source.Source;
import dev.spar.core.step.Step;
import dev.spar.core.tuning.Thresholds;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/**
 * Drops, far below a join, rows whose value in a field is not among the keys of the join's other
 * input. It may let such a row pass, for the join still decides.
 *
 * @param key which of the source's keys
 * @param mayGiveUp whether it may stop testing if nearly every row passes. Below a grouping it may
 *     not, since groups would then be incomplete
 */
public record DynamicFilter(String field, DynamicFilterSource source, int key, boolean mayGiveUp)
    implements Step, FilteredSource.Filter {
  /** A test that drops less than one row in so many costs more than it saves. */
  private static final int LEAST_DROPPED = 5;

  @Override
  public Operator open(Operator input, Execution run) {
    return Operators.deferred(
        input,
        () -> {
          DynamicFilterSource.Keys keys = source.valuesOf(key);
          if (keys == null) {
            return input;
          }
          RowTest test = new KeyTest(this, keys);
          return Operators.map(
              input,
              batch -> {
                Seq members = Seq.table(batch.members().home(), batch.column());
                int[] rows = test.passing(members);
                return rows.length == members.size()
                    ? batch
                    : Batch.of(Seq.table(members.home(), members.column().gather(rows)));
              });
        });
  }

  @Override
  public Source addTo(List<RowTest> tests, Source scanned) {
    DynamicFilterSource.Keys keys = source.valuesOf(key);
    if (keys == null) {
      return scanned;
    }
    FieldStatistics stored = scanned.statistics().getOrDefault(field, FieldStatistics.UNKNOWN);
    tests.add(new KeyTest(this, keys));
    return keys.hasNull()
            || keys.values().isEmpty()
            || DynamicFilterSource.kindOf(stored.type()) != keys.type()
        ? scanned
        : scanned.within(
            new KeyRange(
                field, value(keys, keys.values().least()), value(keys, keys.values().greatest())));
  }

  private static Object value(DynamicFilterSource.Keys keys, long ordinal) {
    return keys.type() == Type.DATE ? LocalDate.ofEpochDay(ordinal) : (Object) ordinal;
  }

  @Override
  public Origin origin() {
    return Origin.INPUT;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return field + " among the join's " + source.key(key);
  }

  private static final class KeyTest implements RowTest {
    private final DynamicFilter filter;
    private final DynamicFilterSource.Keys keys;
    private final LongAdder tested = new LongAdder();
    private final LongAdder dropped = new LongAdder();

    KeyTest(DynamicFilter filter, DynamicFilterSource.Keys keys) {
      this.filter = filter;
      this.keys = keys;
    }

    @Override
    public Set<String> fields() {
      return Set.of(filter.field);
    }

    @Override
    public boolean mayFail() {
      return false;
    }

    @Override
    public int[] passing(Seq table) {
      Store store = table.column().store();
      int at = store == null ? -1 : store.shape().indexOf(filter.field);
      boolean useless =
          filter.mayGiveUp
              && tested.sum() > Thresholds.FILTER_TRIAL_ROWS
              && dropped.sum() < tested.sum() / LEAST_DROPPED;
      if (at < 0 || useless) {
        return Ints.range(0, table.size());
      }
      int[] rows = passing(Columns.field(table.column(), at));
      tested.add(table.size());
      dropped.add(table.size() - rows.length);
      return rows;
    }

    /** Values of any other type pass, since some match an integer: 1.0 and "1" do. */
    private int[] passing(Column values) {
      // The word of a null is 0.
      if (values instanceof WordColumn words
          && (words.tags() == null || keys.hasNull() == keys.values().mayHold(0))
          && keys.type() == Type.LONG
          && words.type().isInteger()) {
        return keys.values().among(words.words(), words.size());
      }
      Ints rows = new Ints();
      for (int i = 0; i < values.size(); i++) {
        if (values.isNull(i) ? keys.hasNull() : mayMatch(values, i)) {
          rows.add(i);
        }
      }
      return rows.toArray();
    }

    private boolean mayMatch(Column values, int row) {
      if (values instanceof WordColumn words
          && DynamicFilterSource.kindOf(words.typeAt(row)) == keys.type()) {
        return keys.values().mayHold(DynamicFilterSource.ordinal(keys.type(), words.words()[row]));
      }
      return !keys.values().isEmpty();
    }
  }
}
