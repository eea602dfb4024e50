package dev.spar.jdbc;

import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;

/** A column's name and type. */
public record Heading(String name, Kind kind) {
  /** The name of the one column of values that are not records. */
  public static final String UNNAMED = "Field";

  public static Meta.Signature signature(List<Heading> headings) {
    return signature(headings, Integer.MAX_VALUE);
  }

  /** For a client that gets only so many digits after a second. */
  public static Meta.Signature signature(List<Heading> headings, int mostPlaces) {
    List<ColumnMetaData> columns = new ArrayList<>(headings.size());
    for (Heading heading : headings) {
      columns.add(heading.describe(columns.size(), mostPlaces));
    }
    return Meta.Signature.create(
        columns, "", List.of(), Meta.CursorFactory.LIST, Meta.StatementType.SELECT);
  }

  private ColumnMetaData describe(int position, int mostPlaces) {
    int nullable = ResultSetMetaData.columnNullable;
    return new ColumnMetaData(
        position,
        false,
        true,
        true,
        false,
        nullable,
        kind.isNumber(),
        kind.width(),
        name,
        name,
        "",
        kind.isTemporal() ? Math.min(mostPlaces, kind.precision()) : kind.precision(),
        0,
        "",
        "",
        kind.type(),
        true,
        false,
        false,
        kind.javaClass().getName());
  }
}
