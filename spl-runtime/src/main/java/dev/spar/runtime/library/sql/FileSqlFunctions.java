package dev.spar.runtime.library.sql;

import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.Location;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.function.SplFunction.Records;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Evaluate;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Opaque;
import dev.spar.rel.planner.SqlQuery;
import dev.spar.rel.sql.SqlText;
import dev.spar.runtime.interpret.SqlCell;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code connect()} and what can be done with it. */
public final class FileSqlFunctions {
  private FileSqlFunctions() {}

  /** The connection to no database, whose tables are files. It holds nothing. */
  public static final class FileConnection implements Opaque {
    @Override
    public String kind() {
      return "a connection to files";
    }

    @Override
    public String toString() {
      return "connect()";
    }
  }

  @SplFunction(form = "connect()", doc = "A connection for SQL on files.")
  @Example(spl = "connect().query@1(\"select 1+1\")", gives = "2")
  public static FileConnection connectToFiles() {
    return new FileConnection();
  }

  @SplFunction(
      form = "db.query(sql, argument, ...)",
      doc = "Runs SQL on files and gives a table. The arguments fill each ? in order.",
      hints = "x",
      pure = false,
      records = Records.OPAQUE)
  @Example(
      spl = "connect().query(\"select n from {to(3).new(~:n)} where n>?\",2)",
      gives = "[{n:3}]")
  public static @Nullable Object queryFiles(
      FileConnection db,
      String sql,
      List<@Nullable Object> arguments,
      @Option(letter = '1', doc = "The first row only: its value, or a sequence of its values.")
          boolean first,
      @Option(letter = 'i', doc = "A result of one column as a sequence.") boolean asValues,
      Location location,
      Context context) {
    Object result =
        SqlCell.run(
            textOf(sql, location), arguments, first ? SqlQuery::cursor : SqlQuery::table, context);
    if (result instanceof Cursor cursor) {
      try (cursor) {
        Seq rows = cursor.fetch(1);
        if (rows == null || !(rows.get(0) instanceof Rec row)) {
          return null;
        }
        return row.shape().size() == 1 ? row.get(0) : Seq.of(row.values());
      }
    }
    return asValues
            && result instanceof Seq rows
            && Objects.requireNonNull(rows.shape()).size() == 1
        ? new Seq(Columns.field(rows.column(), 0))
        : result;
  }

  @SplFunction(
      form = "db.cursor(sql, argument, ...)",
      doc = "Runs SQL on files and gives a cursor. The arguments fill each ? in order.",
      hints = "x",
      pure = false,
      records = Records.OPAQUE)
  @Example(
      spl = "connect().cursor@i(\"select n*2 from {to(3).new(~:n)}\").fetch()",
      gives = "[2, 4, 6]")
  public static @Nullable Object cursorOnFiles(
      FileConnection db,
      String sql,
      List<@Nullable Object> arguments,
      @Option(letter = 'i', doc = "A result of one column as plain values.") boolean asValues,
      Location location,
      Context context) {
    Object result = SqlCell.run(textOf(sql, location), arguments, SqlQuery::cursor, context);
    if (asValues && result instanceof Cursor cursor) {
      Batch first = cursor.peekBatch();
      Shape shape = first == null ? null : first.members().shape();
      if (shape != null && shape.size() == 1) {
        return cursor.attach(
            new Evaluate(MemberExpr.field(shape.name(0), context.frozen())), location);
      }
    }
    return result;
  }

  @SplFunction(
      form = "db.execute(sql, argument, ...)",
      doc = "Runs SQL on files for its effect, as select ... into has.",
      pure = false,
      records = Records.OPAQUE)
  @Example(
      spl = "(connect().execute(\"select 1 as n into a.csv\"),T(\"a.csv\"))",
      gives = "[{n:1}]")
  public static @Nullable Object executeOnFiles(
      FileConnection db,
      String sql,
      List<@Nullable Object> arguments,
      Location location,
      Context context) {
    return SqlCell.run(textOf(sql, location), arguments, SqlQuery::table, context);
  }

  @SplFunction(form = "db.close()", doc = "Does nothing, for a connection to files holds nothing.")
  @Example(spl = "connect().close()", gives = "null")
  public static @Nullable Object closeFiles(FileConnection db) {
    return null;
  }

  private static SqlText textOf(String sql, Location call) {
    return SqlCell.whole(new Location(call.script(), call.cell(), sql, 0, sql.length()));
  }
}
