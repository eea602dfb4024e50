package dev.spar.core.join;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * {@code mjoin}: matches each record with the members of another sequence whose key is near its
 * own. Both ascend by their keys.
 *
 * @param below how far a match's key may lie below the record's
 * @param above and how far above
 * @param reuses whether a member may match several records
 */
public record BandJoin(
    MemberExpr key, Seq others, MemberExpr otherKey, Object below, Object above, boolean reuses) {
  /** For each record, its matches are the other members from {@code from} up to {@code to}. */
  private record Bands(int[] from, int[] to) {}

  /** A copy of a record for each of its matches, with fields computed on that. */
  public Seq pairs(Seq records, List<NamedExpr> fields) {
    Bands bands = bands(records);
    Ints left = new Ints();
    Ints right = new Ints();
    for (int record = 0; record < records.size(); record++) {
      key.caller().job().memory().requireRoomFor(16L * left.size());
      for (int other = bands.from[record]; other < bands.to[record]; other++) {
        left.add(record);
        right.add(other);
      }
    }
    Column[] added = new Column[fields.size()];
    for (int i = 0; i < added.length; i++) {
      MemberExpr value = fields.get(i).value();
      added[i] = value == null ? Column.nulls(right.size()) : valuesAt(value, right);
    }
    return extended(records, left.toArray(), NamedExpr.names(fields, others.shape()), added);
  }

  private Column valuesAt(MemberExpr value, Ints places) {
    Context loop = value.enter(others);
    ColumnBuilder values = new ColumnBuilder(places.size());
    for (int i = 0; i < places.size(); i++) {
      values.add(value.valueAt(loop, places.get(i)));
    }
    return values.build();
  }

  /** A copy of each record, with a field that holds its matches, or null. */
  public Seq groups(Seq records, String field) {
    Bands bands = bands(records);
    ColumnBuilder groups = new ColumnBuilder(records.size());
    for (int i = 0; i < records.size(); i++) {
      groups.add(bands.from[i] == bands.to[i] ? null : others.slice(bands.from[i], bands.to[i]));
    }
    return extended(records, Ints.range(0, records.size()), List.of(field), groups.build());
  }

  private static Seq extended(Seq records, int[] rows, List<String> addedNames, Column... added) {
    Shape source = records.shape();
    if (source == null && !records.isEmpty()) {
      throw SplException.typeMismatch("mjoin needs records");
    }
    Shape copied = source == null ? Shape.of() : source;
    List<String> names = new ArrayList<>(copied.names());
    names.addAll(addedNames);
    Column[] columns =
        Arrays.copyOf(Columns.fields(records.column().gather(rows), copied), names.size());
    System.arraycopy(added, 0, columns, copied.size(), added.length);
    return Seq.table(Shape.of(names), columns, rows.length);
  }

  private Bands bands(Seq records) {
    Column keys = ascending(key.values(records));
    Column otherKeys = ascending(otherKey.values(others));
    Bands bands = new Bands(new int[keys.size()], new int[keys.size()]);
    int from = 0;
    int to = 0;
    for (int i = 0; i < keys.size(); i++) {
      Object value = keys.get(i);
      Object low = value == null ? null : Arithmetic.subtract(value, below);
      Object high = value == null ? null : Arithmetic.add(value, above);
      from = reuses ? from : to;
      while (from < otherKeys.size() && Values.compare(otherKeys.get(from), low) < 0) {
        from++;
      }
      to = Math.max(from, to);
      while (to < otherKeys.size() && Values.compare(otherKeys.get(to), high) <= 0) {
        to++;
      }
      bands.from[i] = from;
      bands.to[i] = to;
    }
    return bands;
  }

  private static Column ascending(Column keys) {
    for (int i = 1; i < keys.size(); i++) {
      if (Values.compare(keys.get(i - 1), keys.get(i)) > 0) {
        throw new SplException(
                ErrorCode.OUT_OF_ORDER,
                "keys are out of order: "
                    + Values.describe(keys.get(i))
                    + " follows "
                    + Values.describe(keys.get(i - 1)))
            .hint("Sort both sides of mjoin by their keys.");
      }
    }
    return keys;
  }
}
