package dev.spar.runtime.library.math;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import java.util.Arrays;

/** Turns sequences into vectors and matrices of floats, and back. */
final class Matrices {
  private Matrices() {}

  /** Whether the members are rows, rather than the numbers of a plain vector. */
  static boolean hasRows(Seq members) {
    return !members.isEmpty() && (members.get(0) instanceof Seq || members.get(0) instanceof Rec);
  }

  /** The rows, all of one length. A plain vector is a column. */
  static Seq[] rows(String function, Seq members) {
    boolean hasRows = hasRows(members);
    Seq[] rows = new Seq[members.size()];
    for (int i = 0; i < rows.length; i++) {
      Object member = members.get(i);
      if (member instanceof Rec record) {
        rows[i] = Seq.of(record.values());
      } else {
        rows[i] = hasRows && member instanceof Seq row ? row : Seq.of(member);
      }
      if (rows[i].size() != rows[0].size()) {
        throw SplException.badArgument(
            function + " needs rows of one length, but row " + (i + 1) + " differs from the first");
      }
    }
    return rows;
  }

  static double[] vector(String function, Seq members) {
    double[] numbers = new double[members.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = NumericArguments.number(function, members.get(i)).doubleValue();
    }
    return numbers;
  }

  /** With at least one row and one column. */
  static double[][] matrix(String function, Seq members) {
    Seq[] rows = rows(function, members);
    if (rows.length == 0 || rows[0].isEmpty()) {
      throw SplException.badArgument(function + " needs a matrix that is not empty");
    }
    double[][] matrix = new double[rows.length][];
    Arrays.setAll(matrix, row -> vector(function, rows[row]));
    return matrix;
  }

  /** Likewise, but a plain vector is one row. */
  static double[][] rowwise(String function, Seq members) {
    return matrix(function, hasRows(members) ? members : Seq.of(members));
  }

  /** Refuses at once a matrix that could not be held. */
  static double[][] allocate(long rows, long columns, Context context) {
    if (rows * columns >= Integer.MAX_VALUE) {
      throw SplException.outOfMemory();
    }
    // It is held twice while it becomes a sequence.
    context.job().memory().requireRoomFor(2 * rows * columns * Double.BYTES);
    return new double[(int) rows][(int) columns];
  }

  /** A single number is given bare. */
  static Object result(double[][] matrix, MatrixFunctions.Layout layout) {
    if (matrix.length == 1 && matrix[0].length == 1 && !layout.table()) {
      return matrix[0][0];
    }
    return laidOut(sequences(matrix), layout);
  }

  static Seq[] sequences(double[][] matrix) {
    Seq[] rows = new Seq[matrix.length];
    for (int row = 0; row < rows.length; row++) {
      ColumnBuilder numbers = new ColumnBuilder(matrix[row].length);
      for (double number : matrix[row]) {
        numbers.add(number + 0.0);
      }
      rows[row] = new Seq(numbers.build());
    }
    return rows;
  }

  static Seq laidOut(Seq[] rows, MatrixFunctions.Layout layout) {
    int width = rows.length == 0 ? 0 : rows[0].size();
    if (layout.table() && width > 0) {
      String[] names = new String[width];
      Arrays.setAll(names, field -> "_" + (field + 1));
      Column[] columns = new Column[width];
      Arrays.setAll(columns, field -> column(rows, field));
      return Seq.table(Shape.of(names), columns, rows.length);
    }
    if (layout.flat() && (rows.length == 1 || width == 1)) {
      return rows.length == 1 ? rows[0] : new Seq(column(rows, 0));
    }
    return Seq.copyOf(Arrays.asList(rows));
  }

  static Column column(Seq[] rows, int index) {
    ColumnBuilder values = new ColumnBuilder(rows.length);
    for (Seq row : rows) {
      values.add(row.get(index));
    }
    return values.build();
  }
}
