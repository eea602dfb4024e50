package dev.spar.core.group;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Moves values between the rows and the columns of a table. */
public final class Reshaping {
  private Reshaping() {}

  /**
   * {@code pivot@r}: for each row and each of the value columns, the keys, a label and the value.
   */
  public static Column[] unpivot(Column[] keys, Column labels, Column[] values, int rows) {
    int[] rowOf = new int[size(rows, values.length)];
    int[] labelOf = new int[rowOf.length];
    for (int i = 0; i < rowOf.length; i++) {
      rowOf[i] = i / values.length;
      labelOf[i] = i % values.length;
    }
    Column[] added = {labels.gather(labelOf), interleaved(List.of(values), rows)};
    return GroupLayout.sideBySide(Columns.gather(keys, rowOf), added);
  }

  /**
   * {@code P.groupc}: for each group its keys, then the values of its first row, its second, and
   * on.
   */
  public static Column[] sideBySide(Subsets groups, Column[] values, Job job) {
    int[] offsets = groups.buckets().offsets();
    int longest = 0;
    for (int group = 0; group < groups.size(); group++) {
      longest = Math.max(longest, offsets[group + 1] - offsets[group]);
    }
    job.memory().requireRoomFor(8L * longest * values.length * groups.size());
    List<Column> columns = new ArrayList<>(List.of(groups.keys()));
    for (int turn = 0; turn < longest; turn++) {
      int[] rows = new int[groups.size()];
      for (int group = 0; group < rows.length; group++) {
        int at = offsets[group] + turn;
        rows[group] = at < offsets[group + 1] ? groups.buckets().row(at) : -1;
      }
      columns.addAll(List.of(Columns.gather(values, rows)));
    }
    return columns.toArray(new Column[0]);
  }

  /** {@code groupc@r}: a row for each whole run of {@code width} values that is not all null. */
  public static Column[] inRuns(Column[] keys, Column[] values, int width, int rows) {
    int runs = values.length / width;
    Column[] fields = new Column[width];
    for (int field = 0; field < width; field++) {
      List<Column> sources = new ArrayList<>();
      for (int run = 0; run < runs; run++) {
        sources.add(values[run * width + field]);
      }
      fields[field] = interleaved(sources, rows);
    }
    Ints kept = new Ints();
    for (int row = 0; row < fields[0].size(); row++) {
      boolean filled = false;
      for (Column field : fields) {
        filled |= !field.isNull(row);
      }
      if (filled) {
        kept.add(row);
      }
    }
    int[] sources = Arrays.stream(kept.toArray()).map(row -> row / runs).toArray();
    return GroupLayout.sideBySide(
        Columns.gather(keys, sources), Columns.gather(fields, kept.toArray()));
  }

  /**
   * {@code A.groupc} on sequences: for each group, its keys and its members' values in one
   * sequence.
   */
  public static Seq spliced(Subsets groups, Column[] values) {
    int[] offsets = groups.buckets().offsets();
    ColumnBuilder rows = new ColumnBuilder(groups.size());
    for (int group = 0; group < groups.size(); group++) {
      Seq row = splice(Seq.empty(), groups.keys(), group);
      for (int at = offsets[group]; at < offsets[group + 1]; at++) {
        splice(row, values, groups.buckets().row(at));
      }
      rows.add(row);
    }
    return new Seq(rows.build());
  }

  /** {@code groupc@r} on sequences: the keys and a run, for each whole run that is not all null. */
  public static Seq splicedRuns(Column[] keys, Column[] values, int width, int count) {
    ColumnBuilder rows = new ColumnBuilder();
    for (int row = 0; row < count; row++) {
      Column all = splice(Seq.empty(), values, row).column();
      for (int from = 0; width <= all.size() - from; from += width) {
        Column run = all.slice(from, from + width);
        if (Columns.present(run).length > 0) {
          rows.add(new Seq(Columns.concat(splice(Seq.empty(), keys, row).column(), run)));
        }
      }
    }
    return new Seq(rows.build());
  }

  private static Seq splice(Seq target, Column[] columns, int row) {
    for (Column column : columns) {
      Object value = column.get(row);
      target.addAll(value instanceof Seq members ? members.column() : Column.of(value));
    }
    return target;
  }

  /** {@code groupi}: the distinct values of each level, nested one deeper for each level. */
  public static Column[] nested(Seq members, List<MemberExpr> levels, boolean adjacent, Job job) {
    Grouping by = Grouping.by(levels, Grouping.Kind.SORTED, false);
    Column[] values = Loops.values(members, levels);
    if (!adjacent) {
      values = Columns.gather(values, Ordering.ascending(by.sortable(values), members.size(), job));
    }
    Column[] fields = new Column[values.length];
    int[][] offsets = new int[values.length][];
    int[] outer = {0};
    for (int level = 0; level < fields.length; level++) {
      RunStarts runs = RunStarts.ofEqual(Arrays.copyOf(values, level + 1), members.size(), by);
      offsets[level] = placesAmong(outer, runs.starts());
      outer = runs.starts();
      fields[level] = runs.keys()[level];
      for (int depth = level; depth > 0; depth--) {
        fields[level] = CodedColumn.allOf(new Lists(fields[level], offsets[depth]));
      }
    }
    return fields;
  }

  /** Where each of some ascending numbers stands among more of them, and then the end. */
  private static int[] placesAmong(int[] some, int[] all) {
    int[] places = new int[some.length + 1];
    Arrays.setAll(places, i -> i < some.length ? Arrays.binarySearch(all, some[i]) : all.length);
    return places;
  }

  /** The first value of each column, then the second of each, and so on. */
  private static Column interleaved(List<Column> columns, int rows) {
    int[] places = new int[size(rows, columns.size())];
    Arrays.setAll(places, i -> i % columns.size() * rows + i / columns.size());
    return Columns.concat(columns).gather(places);
  }

  private static int size(int rows, int times) {
    if ((long) rows * times > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    return rows * times;
  }
}
