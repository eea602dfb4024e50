package dev.spar.runtime.library.math;

import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Matrices: sequences of rows, or tables. A plain vector is a column. */
public final class MatrixFunctions {
  private MatrixFunctions() {}

  /** The options of every function that gives a matrix. */
  public record Layout(
      @Option(letter = 't', doc = "Give a table with the fields _1, _2 and so on.") boolean table,
      @Option(letter = 'v', doc = "Give a single row or column as a plain vector.") boolean flat) {}

  @SplFunction(
      form = "mul(left, right)",
      doc = "The product of two matrices, or of a matrix and a number.")
  @Example(spl = "mul([[1,2],[3,4]],[1,1])", gives = "[3.0, 7.0]")
  public static Object mul(Object left, Object right, Layout layout, Context context) {
    if (left instanceof Number factor && right instanceof Seq matrix) {
      return scaled(matrix, factor.doubleValue(), layout);
    } else if (left instanceof Seq matrix && right instanceof Number factor) {
      return scaled(matrix, factor.doubleValue(), layout);
    } else if (left instanceof Seq first && right instanceof Seq second) {
      double[][] rows = Matrices.matrix("mul", first);
      // Only as a row can a plain vector follow a single column.
      double[][] columns =
          rows[0].length == 1 ? Matrices.rowwise("mul", second) : Matrices.matrix("mul", second);
      return Matrices.result(product(rows, columns, context), flatFor(second, layout));
    }
    throw Misuse.wrongType("mul", "a matrix", left instanceof Seq ? right : left);
  }

  private static Object scaled(Seq members, double factor, Layout layout) {
    double[][] matrix = Matrices.matrix("mul", members);
    for (double[] row : matrix) {
      Arrays.setAll(row, column -> row[column] * factor);
    }
    return Matrices.result(matrix, flatFor(members, layout));
  }

  private static Layout flatFor(Seq operand, Layout layout) {
    return new Layout(layout.table(), layout.flat() || !Matrices.hasRows(operand));
  }

  private static double[][] product(double[][] left, double[][] right, Context context) {
    if (left[0].length != right.length) {
      throw SplException.badArgument(
          "mul cannot multiply " + left[0].length + " columns by " + right.length + " rows");
    }
    double[][] product = Matrices.allocate(left.length, right[0].length, context);
    for (int row = 0; row < left.length; row++) {
      context.job().checkCancelled();
      for (int inner = 0; inner < right.length; inner++) {
        for (int column = 0; column < product[row].length; column++) {
          product[row][column] += left[row][inner] * right[inner][column];
        }
      }
    }
    return product;
  }

  @SplFunction(
      form = "transpose(matrix)",
      doc =
          "The rows as columns. Members may be of any type, and a plain vector gives rows of one member.")
  @Example(spl = "transpose([[1,2],[\"a\",\"b\"]])", gives = "[[1, \"a\"], [2, \"b\"]]")
  public static Seq transpose(Seq matrix, Layout layout) {
    Seq[] rows = Matrices.rows("transpose", matrix);
    if (!Matrices.hasRows(matrix)) {
      return Matrices.laidOut(rows, layout);
    }
    Seq[] columns = new Seq[rows[0].size()];
    Arrays.setAll(columns, index -> new Seq(Matrices.column(rows, index)));
    return Matrices.laidOut(columns, layout);
  }

  @SplFunction(form = "det(matrix)", doc = "The determinant of a square matrix.")
  @Example(spl = "det([[1,2],[3,4]])", gives = "-2.0")
  public static double det(Seq matrix) {
    double[][] square = Matrices.matrix("det", matrix);
    if (square.length != square[0].length) {
      throw SplException.badArgument("det needs a square matrix");
    }
    return LinearAlgebra.determinant(square);
  }

  @SplFunction(form = "rankm(matrix)", doc = "The rank of a matrix.")
  @Example(spl = "rankm([[1,2],[2,4]])", gives = "1")
  public static int rankm(Seq matrix) {
    return LinearAlgebra.rank("rankm", Matrices.matrix("rankm", matrix));
  }

  @SplFunction(form = "inverse(matrix)", doc = "The inverse of a matrix, or null if it has none.")
  @Example(spl = "inverse([[4,7],[2,6]])", gives = "[[0.6, -0.7], [-0.2, 0.4]]")
  public static @Nullable Object inverse(Seq matrix, Layout layout, Context context) {
    double[][] square = Matrices.matrix("inverse", matrix);
    return square.length != square[0].length
        ? null
        : solution("inverse", square, ones(square.length, context), layout);
  }

  @SplFunction(form = "I(size)", doc = "The identity matrix.")
  @Example(spl = "I(2)", gives = "[[1.0, 0.0], [0.0, 1.0]]")
  public static Object identity(int size, Layout layout, Context context) {
    if (size < 0) {
      throw Misuse.wrongValue("I", "a size of 0 or more", size);
    }
    return Matrices.result(ones(size, context), layout);
  }

  private static double[][] ones(int size, Context context) {
    double[][] identity = Matrices.allocate(size, size, context);
    for (int i = 0; i < size; i++) {
      identity[i][i] = 1;
    }
    return identity;
  }

  @SplFunction(
      form = "linefit(matrix, values)",
      doc =
          "The column x that brings the matrix times x nearest to the values, by least squares; null if there are several.")
  @Example(spl = "linefit([[1,1],[2,1],[3,1]],[3,5,7])", gives = "[[2.0], [1.0]]")
  public static @Nullable Object linefit(Seq matrix, Seq values, Layout layout) {
    return solution(
        "linefit", Matrices.matrix("linefit", matrix), Matrices.matrix("linefit", values), layout);
  }

  @SplFunction(
      form = "polyfit(xs, ys, degree)",
      doc =
          "The coefficients of the least-squares polynomial as a column, the constant first; null if the points are too few.")
  @Example(spl = "polyfit([1,2,3],[3,5,7],1)", gives = "[[1.0], [2.0]]")
  public static @Nullable Object polyfit(
      Seq xs, Seq ys, int degree, Layout layout, Context context) {
    if (degree < 0) {
      throw Misuse.wrongValue("polyfit", "a degree of 0 or more", degree);
    }
    double[] points = Matrices.vector("polyfit", xs);
    if (degree >= points.length) {
      return null;
    }
    double[][] powers = Matrices.allocate(points.length, degree + 1L, context);
    for (int row = 0; row < points.length; row++) {
      double x = points[row];
      Arrays.setAll(powers[row], exponent -> Math.pow(x, exponent));
    }
    return solution("polyfit", powers, Matrices.matrix("polyfit", ys), layout);
  }

  private static @Nullable Object solution(
      String function, double[][] matrix, double[][] targets, Layout layout) {
    double[][] solution = LinearAlgebra.solve(function, matrix, targets);
    return solution == null ? null : Matrices.result(solution, layout);
  }
}
