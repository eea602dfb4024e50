package dev.spar.runtime.library.math;

import dev.spar.core.error.SplException;
import dev.spar.core.function.Misuse;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.DecompositionSolver;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.jspecify.annotations.Nullable;

/** The decompositions behind the matrix functions. */
final class LinearAlgebra {
  private LinearAlgebra() {}

  static double determinant(double[][] square) {
    return new LUDecomposition(wrap(square), Double.MIN_VALUE).getDeterminant();
  }

  /** Each column is scaled first, so that the answer does not depend on its unit. */
  static int rank(String function, double[][] matrix) {
    RealMatrix scaled = new Array2DRowRealMatrix(matrix);
    for (int column = 0; column < scaled.getColumnDimension(); column++) {
      double size = scaled.getColumnVector(column).getLInfNorm();
      if (!Double.isFinite(size)) {
        throw Misuse.wrongValue(function, "finite numbers", size);
      }
      if (size > 0) {
        scaled.setColumnVector(column, scaled.getColumnVector(column).mapDivide(size));
      }
    }
    return new SingularValueDecomposition(scaled).getRank();
  }

  /** The least-squares x of {@code matrix x = targets}; null if it is not unique. */
  static double @Nullable [][] solve(String function, double[][] matrix, double[][] targets) {
    if (matrix.length != targets.length) {
      throw SplException.badArgument(
          function + " has " + matrix.length + " rows to fit, but " + targets.length + " values");
    }
    if (rank(function, matrix) < matrix[0].length) {
      return null;
    }
    DecompositionSolver solver =
        matrix.length == matrix[0].length
            ? new LUDecomposition(wrap(matrix), Double.MIN_VALUE).getSolver()
            : new QRDecomposition(wrap(matrix)).getSolver();
    return solver.isNonSingular() ? solver.solve(wrap(targets)).getData() : null;
  }

  private static RealMatrix wrap(double[][] matrix) {
    return new Array2DRowRealMatrix(matrix, false);
  }
}
