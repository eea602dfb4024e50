package dev.spar.ide.run;

import dev.spar.api.Fields;
import dev.spar.api.Members;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sequence or record as rows and columns. It copies nothing: a cell is read when it is shown. */
public final class ValueTable {
  private static final int SAMPLE = 1000;
  private static final int WIDEST_LIST = 50;

  /** What the columns are. */
  private enum Layout {
    WHOLE_MEMBER,
    FIELDS,
    POSITIONS,
    NAME_AND_VALUE
  }

  private final List<?> members;
  private final List<String> columns;

  private final Layout layout;

  /** The positions of the members that are shown, or null for all in their order. */
  private final int @Nullable [] shown;

  private ValueTable(List<?> members, List<String> columns, Layout layout) {
    this(members, columns, layout, null);
  }

  private ValueTable(List<?> members, List<String> columns, Layout layout, int @Nullable [] shown) {
    this.shown = shown;
    this.members = members;
    this.columns = columns;
    this.layout = layout;
  }

  /** Like records, and short sequences, are spread over columns; other members fill one. */
  public static ValueTable of(List<?> members) {
    if (members instanceof Members view && view.isTable() && !view.fields().isEmpty()) {
      return new ValueTable(members, view.fields(), Layout.FIELDS);
    }
    List<List<String>> shapes =
        members.stream()
            .limit(SAMPLE)
            .filter(Objects::nonNull)
            .map(ValueTable::names)
            .distinct()
            .toList();
    if (shapes.size() == 1 && !shapes.get(0).isEmpty()) {
      return new ValueTable(members, shapes.get(0), Layout.FIELDS);
    }
    int width = members.stream().limit(SAMPLE).mapToInt(ValueTable::width).max().orElse(0);
    return width > 0 && width <= WIDEST_LIST
        ? new ValueTable(
            members,
            IntStream.rangeClosed(1, width).mapToObj(String::valueOf).toList(),
            Layout.POSITIONS)
        : new ValueTable(members, List.of("Member"), Layout.WHOLE_MEMBER);
  }

  /** The columns that a member needs; too many unless it is a short sequence of plain values. */
  private static int width(@Nullable Object member) {
    return member instanceof List<?> values
            && values.size() <= WIDEST_LIST
            && values.stream().noneMatch(ValueText::isNested)
        ? values.size()
        : Integer.MAX_VALUE;
  }

  /** A row for each field. */
  public static ValueTable of(Map<?, ?> record) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Map.Entry<?, ?> field : record.entrySet()) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      row.put("Name", field.getKey());
      row.put("Value", field.getValue());
      rows.add(row);
    }
    return new ValueTable(rows, List.of("Name", "Value"), Layout.NAME_AND_VALUE);
  }

  private static List<String> names(Object member) {
    if (member instanceof Fields record) {
      return record.names();
    }
    return member instanceof Map<?, ?> fields
        ? fields.keySet().stream().map(String::valueOf).toList()
        : List.of();
  }

  /** The fields of a record, or of the first record in a sequence or in its first group. */
  public static List<String> fieldsOf(@Nullable Object value) {
    Object inner = value;
    for (int depth = 0; depth < 2 && inner instanceof Members members; depth++) {
      if (members.isTable() || members.isEmpty()) {
        return members.fields();
      }
      inner = members.get(0);
    }
    return inner == null ? List.of() : names(inner);
  }

  /** The fields of what a path of fields leads to, as after {@code switch}. */
  public static List<String> fieldsOf(@Nullable Object value, List<String> path) {
    if (path.isEmpty()) {
      return fieldsOf(value);
    }
    return records(value, 2)
        .limit(SAMPLE)
        .<@Nullable Object>map(record -> record.get(path.get(0)))
        .filter(ValueText::isNested)
        .findFirst()
        .map(inner -> fieldsOf(inner, path.subList(1, path.size())))
        .orElse(List.of());
  }

  private static Stream<Map<?, ?>> records(@Nullable Object value, int depth) {
    if (value instanceof List<?> members && depth > 0) {
      return members.stream().limit(SAMPLE).flatMap(member -> records(member, depth - 1));
    }
    return value instanceof Map<?, ?> record ? Stream.of(record) : Stream.empty();
  }

  /** These rows, in this order. */
  ValueTable only(int[] rows) {
    return new ValueTable(
        members, columns, layout, Arrays.stream(rows).map(this::position).toArray());
  }

  /** Where a row's member stands in the value, from 0. */
  public int position(int row) {
    return shown == null || row >= shown.length ? row : shown[row];
  }

  public int rows() {
    return shown == null ? members.size() : shown.length;
  }

  /** The type of a column's first rows, nulls aside. */
  public String type(int column) {
    List<Object> values =
        IntStream.range(0, Math.min(rows(), SAMPLE))
            .mapToObj(row -> at(row, column))
            .filter(value -> value != null && !(layout == Layout.POSITIONS && value.equals("")))
            .toList();
    List<String> types = values.stream().map(ValueText::type).distinct().toList();
    if (types.size() < 2) {
      return types.isEmpty() ? "null" : types.get(0);
    }
    return values.stream().allMatch(Number.class::isInstance) ? "number" : "mixed";
  }

  public List<String> columns() {
    return columns;
  }

  /** A member unlike the sampled ones shows whole in the first column, not under wrong names. */
  public @Nullable Object at(int row, int column) {
    Object member = position(row) < members.size() ? members.get(position(row)) : null;
    if (layout == Layout.WHOLE_MEMBER || member == null) {
      return member;
    } else if (layout == Layout.POSITIONS
        && member instanceof List<?> values
        && values.size() <= columns.size()) {
      return column < values.size() ? values.get(column) : "";
    } else if (!names(member).equals(columns)) {
      return column == 0 ? member : null;
    }
    return member instanceof Fields record
        ? record.at(column)
        : ((Map<?, ?>) member).get(columns.get(column));
  }

  /** The first value of a column that is not null, among its first rows. */
  public @Nullable Object sample(int column) {
    return IntStream.range(0, Math.min(rows(), SAMPLE))
        .mapToObj(row -> at(row, column))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** A short name for the value in a cell: its row and its field. */
  public String pathTo(int row, int column) {
    if (layout == Layout.NAME_AND_VALUE) {
      return String.valueOf(at(row, 0));
    }
    return (position(row) + 1) + (layout == Layout.WHOLE_MEMBER ? "" : " · " + columns.get(column));
  }
}
