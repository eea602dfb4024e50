package dev.spar.core.join;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A dimension in memory, which any number of threads may search.
 *
 * @param keys none for the members' key, or {@code #} for their positions
 */
public record TableDimension(Seq members, List<MemberExpr> keys, Context caller)
    implements Dimension {
  @Override
  public Finder open(Execution run) {
    if (members.isGuarded()) {
      return new TableDimension(members.snapshot(), keys, caller).open(run);
    }
    Column snapshot = members.column().share();
    RowFinder rows = rowFinder();
    // The sequence itself where possible, for an expression may name it, as in D.F.
    return (values, count) ->
        new Matches(
            members.column() == snapshot ? members : new Seq(snapshot), rows.find(values, count));
  }

  private interface RowFinder {
    int[] find(Column[] values, int count);
  }

  boolean isByPosition() {
    return keys.size() == 1
        && keys.get(0).expr() instanceof Current current
        && current.isPosition();
  }

  private RowFinder rowFinder() {
    int size = members.size();
    if (size == 0) {
      return (values, count) -> RowNumbers.unmatched(count);
    }
    if (isByPosition()) {
      return (values, count) -> positions(fitted(values, 1)[0], size);
    }
    List<MemberExpr> matched = keys.isEmpty() ? MemberValue.keyOf(members, caller) : keys;
    Supplier<Column[]> columns = () -> Loops.values(members, matched);
    Shape shape = members.shape();
    if (keys.isEmpty() && shape != null && shape.hasTimeKey()) {
      return versions(columns.get());
    }
    if (keys.isEmpty() && MemberValue.hasReferenceInKey(members)) {
      Column[] plain = keysForRecords(columns.get());
      KeyIndex index = new KeyIndex(plain, size).requireUnique(() -> plain);
      return (values, count) -> find(index, keysForRecords(values), count);
    }
    KeyIndex index = KeyIndex.of(members, matched).requireUnique(columns);
    return (values, count) -> find(index, values, count);
  }

  /** A key field that holds a record stands for that record's key. */
  private static Column[] keysForRecords(Column[] columns) {
    Column[] plain = new Column[columns.length];
    Arrays.setAll(plain, i -> MemberValue.keysForRecords(columns[i]));
    return plain;
  }

  private static int[] find(KeyIndex index, Column[] values, int count) {
    if (values.length > 1 || index.keyCount() == 1) {
      return index.find(fitted(values, index.keyCount()), count);
    }
    ColumnBuilder[] parts = new ColumnBuilder[index.keyCount()];
    Arrays.setAll(parts, part -> new ColumnBuilder(count));
    int[] places = RowNumbers.unmatched(count);
    for (int i = 0; i < count; i++) {
      if (values[0].get(i) instanceof Seq key && key.size() == parts.length) {
        places[i] = parts[0].size();
        for (int part = 0; part < parts.length; part++) {
          parts[part].add(key.get(part));
        }
      }
    }
    Column[] spread = Arrays.stream(parts).map(ColumnBuilder::build).toArray(Column[]::new);
    return RowNumbers.at(index.find(spread, spread[0].size()), places);
  }

  private static Column[] fitted(Column[] values, int keyCount) {
    if (values.length != keyCount) {
      throw misfit(values.length, keyCount);
    }
    return values;
  }

  static SplException misfit(int valueCount, int keyCount) {
    return SplException.badArgument(
        "the two sides of the join have keys of " + valueCount + " and " + keyCount + " parts");
  }

  private static int[] positions(Column values, int size) {
    int[] rows = new int[values.size()];
    long[] words =
        values instanceof WordColumn column && values.type().isInteger() ? column.words() : null;
    for (int i = 0; i < rows.length; i++) {
      long position = words != null ? words[i] : position(values.get(i));
      rows[i] = position >= 1 && position <= size ? (int) position - 1 : -1;
    }
    return rows;
  }

  private static long position(@Nullable Object value) {
    if (value != null && !(value instanceof Number)) {
      throw SplException.typeMismatch("a position is needed, not " + Values.describe(value));
    }
    return value == null ? 0 : ((Number) value).longValue();
  }

  /** With a time key, the latest version; if a time is given too, the latest that is not after. */
  private RowFinder versions(Column[] key) {
    int last = key.length - 1;
    Column times = key[last];
    KeyIndex index = new KeyIndex(Arrays.copyOf(key, last), times.size());
    RangeIndex byTime = new RangeIndex(index, times, null, true, caller.job());
    return (values, count) -> {
      Column limits = values.length == key.length ? values[last] : null;
      int[] rows = find(index, limits == null ? values : Arrays.copyOf(values, last), count);
      for (int i = 0; i < count; i++) {
        rows[i] = rows[i] < 0 ? -1 : byTime.latest(rows[i], limits, i);
      }
      return rows;
    };
  }

  @Override
  public String toString() {
    return keys.isEmpty() ? "the key" : keys.toString();
  }
}
