package dev.spar.server.session;

import dev.spar.api.Cells;
import dev.spar.api.SparException;
import dev.spar.api.Tabulation;
import dev.spar.jdbc.Block;
import dev.spar.jdbc.Heading;
import dev.spar.jdbc.Kind;
import dev.spar.jdbc.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Gives a returned value the columns and types that JDBC shows, and hands out its rows in blocks.
 */
final class RowReader {
  private static final int USUAL_ROWS = 4096;
  private static final int MOST_VALUES = 1 << 18;
  private static final Kind[] KINDS =
      Arrays.stream(Cells.Kind.values()).map(RowReader::shownAs).toArray(Kind[]::new);

  private final Tabulation rows;
  private final List<Heading> headings = new ArrayList<>();
  private long left;

  RowReader(Tabulation rows, long maxRows) {
    this.rows = rows;
    left = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    List<String> fields = rows.fields();
    for (Cells column : rows.sample()) {
      headings.add(
          new Heading(
              fields == null ? Heading.UNNAMED : fields.get(headings.size()),
              kindOf(column, fields != null)));
    }
  }

  private static Kind shownAs(Cells.Kind kind) {
    return switch (kind) {
      case BOOL -> Kind.BOOLEAN;
      case SEQUENCE, RECORD, OTHER -> Kind.STRING;
      default -> Kind.valueOf(kind.name());
    };
  }

  private static Kind kindOf(Cells column, boolean isField) {
    Kind all = Kind.NULL;
    for (Cells.Kind kind : column.kinds()) {
      if (!isField || all != Kind.STRING) { // A field that starts as text can show anything so.
        all = all.with(KINDS[kind.ordinal()].ofColumn());
      }
    }
    return all;
  }

  List<Heading> headings() {
    return headings;
  }

  Block next(int wanted) {
    int most = Math.min(wanted > 0 ? wanted : USUAL_ROWS, 1 + MOST_VALUES / (1 + headings.size()));
    Tabulation.Slice slice = left == 0 ? null : rows.next((int) Math.min(left, most));
    if (slice == null) {
      return Block.END;
    }
    left -= slice.rows();
    List<Vector> columns = new ArrayList<>(headings.size());
    for (Cells column : slice.columns()) {
      columns.add(vector(column, slice.rows()));
    }
    return new Block(slice.rows(), columns, left == 0 || rows.isExhausted());
  }

  private static Vector vector(Cells cells, int count) {
    Cells.Kind uniform = cells.uniformKind();
    if (uniform != null && uniform != Cells.Kind.INSTANT && KINDS[uniform.ordinal()].isWord()) {
      return new Vector(KINDS[uniform.ordinal()], cells.words(count));
    }
    Vector vector = new Vector(count);
    for (int row = 0; row < count; row++) {
      Cells.Kind own = cells.kind(row);
      Kind kind = KINDS[own.ordinal()];
      if (kind == Kind.INSTANT) {
        vector.setWord(row, kind, cells.word(row), cells.offset(row));
      } else if (kind == Kind.DECIMAL && cells.scale(row) >= 0) {
        vector.setWord(row, Kind.SCALED, cells.word(row), cells.scale(row));
      } else if (kind.isWord()) {
        vector.setWord(row, kind, cells.word(row));
      } else if (own.compareTo(Cells.Kind.BLOB) <= 0) {
        vector.setObject(row, kind, cells.get(row));
      } else {
        setText(vector, cells, row);
      }
    }
    return vector;
  }

  /** A value without text, such as a circle of records, fails only the caller who asks for it. */
  private static void setText(Vector vector, Cells cells, int row) {
    try {
      vector.setObject(row, Kind.STRING, cells.json(row));
    } catch (SparException e) {
      if (!e.code().equals("TOO_DEEP") && !e.code().equals("TYPE_MISMATCH")) {
        throw e;
      }
      vector.setObject(row, Kind.OTHER, e.getMessage());
    }
  }
}
