package dev.spar.jdbc;

import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;

/** A column's name and type. */
public record Heading(String name, Kind kind) {
  public static Meta.Signature signature(List<Heading> headings) {
    List<ColumnMetaData> columns = new ArrayList<>(headings.size());
    for (Heading heading : headings) {
      columns.add(heading.describe(columns.size()));
    }
    return Meta.Signature.create(
        columns, "", List.of(), Meta.CursorFactory.LIST, Meta.StatementType.SELECT);
  }

  private ColumnMetaData describe(int position) {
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
        kind.precision(),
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
