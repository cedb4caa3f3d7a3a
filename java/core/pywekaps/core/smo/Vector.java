package pywekaps.core.smo;

/** A reusable buffer for one scaled row: its non-zero values by ascending axis. */
final class Vector {
  final int[] axes;
  final double[] values;
  int size;

  /** The row that a reader last put here. */
  int row = -1;

  /** Where pairs keep support vectors: the kernel of this row with each training row. */
  double[] kernel;

  /** Set with the kernel. */
  double norm;

  private double[] scratch;

  Vector(int axisCount) {
    axes = new int[axisCount];
    values = new double[axisCount];
  }

  /** A number for each axis, left as its last user left it. */
  double[] scratch() {
    if (scratch == null) {
      scratch = new double[axes.length];
    }
    return scratch;
  }

  double[] toDense() {
    double[] dense = new double[axes.length];
    for (int i = 0; i < size; i++) {
      dense[axes[i]] = values[i];
    }
    return dense;
  }

  double squaredNorm() {
    double sum = 0;
    for (int i = 0; i < size; i++) {
      sum += values[i] * values[i];
    }
    return sum;
  }
}
