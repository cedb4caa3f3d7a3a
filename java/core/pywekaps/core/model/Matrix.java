package pywekaps.core.model;

import java.util.Arrays;

/** A sparse matrix, by compressed rows. */
final class Matrix {
  final int height;
  final int width;
  private final int[] starts;
  private final int[] columns;
  private final double[] values;

  Matrix(Fields part) {
    starts = part.ints("starts");
    columns = part.ints("columns");
    values = part.doubles("values");
    height = starts.length - 1;
    width = part.count("width");
  }

  double[] times(double[] vector) {
    double[] sums = new double[height];
    for (int row = 0; row < height; row++) {
      for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
        sums[row] += values[entry] * vector[columns[entry]];
      }
    }
    return sums;
  }

  void addRow(int row, double factor, double[] sums) {
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
      sums[columns[entry]] += factor * values[entry];
    }
  }

  int[] filledColumns(int row) {
    return Arrays.copyOfRange(columns, starts[row], starts[row + 1]);
  }

  double squaredLength(int row) {
    return Arrays.stream(values, starts[row], starts[row + 1]).map(value -> value * value).sum();
  }
}
