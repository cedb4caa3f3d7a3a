package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Table;

/**
 * Scaled training rows, stored by row and by axis.
 *
 * <p>Every sum here runs over ascending axes, as Weka's do. Terms that are 0 are added or left out
 * freely, since they change no bit.
 */
final class Points {
  final int count;
  final int axisCount;
  final double[] squaredNorms;

  /** Whether every value is 0 or 1. */
  final boolean binary;

  /** How many values an average point has. */
  final double length;

  /** How many points have a value on the axis of an average value. */
  final double crowding;

  /** Dense points hold a value for every axis, so that their loops compile to SIMD. */
  private final boolean dense;

  final int[][] axes;
  final double[][] values;

  /** The points that have each axis, or null where the axis holds a value for every point. */
  private final int[][] pointsOnAxis;

  private final double[][] valuesOnAxis;

  private Points(int axisCount, int[][] axes, double[][] values) {
    this.count = axes.length;
    this.axisCount = axisCount;
    this.axes = axes;
    this.values = values;
    squaredNorms = new double[count];
    int[] filled = new int[axisCount];
    long entries = 0;
    boolean onlyOnes = true;
    for (int point = 0; point < count; point++) {
      entries += axes[point].length;
      for (int i = 0; i < axes[point].length; i++) {
        filled[axes[point][i]]++;
        squaredNorms[point] += values[point][i] * values[point][i];
        onlyOnes &= values[point][i] == 1;
      }
    }
    binary = onlyOnes;
    double meetings = 0;
    for (int onAxis : filled) {
      meetings += (double) onAxis * onAxis;
    }
    length = (double) entries / count;
    crowding = meetings / entries;
    dense = 2 * entries > (long) count * axisCount;
    pointsOnAxis = new int[axisCount][];
    valuesOnAxis = new double[axisCount][];
    indexByAxis(filled);
    if (dense) {
      int[] everyAxis = new int[axisCount];
      Arrays.setAll(everyAxis, axis -> axis);
      for (int point = 0; point < count; point++) {
        if (axes[point].length < axisCount) {
          double[] full = new double[axisCount];
          scatter(point, full);
          values[point] = full;
        }
        axes[point] = everyAxis;
      }
    }
  }

  static Points of(Table table, int[] rows, Scaling scaling) {
    int[][] axes = new int[rows.length][];
    double[][] values = new double[rows.length][];
    Vector x = new Vector(scaling.axisCount);
    for (int point = 0; point < rows.length; point++) {
      scaling.apply(table, rows[point], x);
      axes[point] = Arrays.copyOf(x.axes, x.size);
      values[point] = Arrays.copyOf(x.values, x.size);
    }
    return new Points(scaling.axisCount, axes, values);
  }

  private void indexByAxis(int[] filled) {
    for (int axis = 0; axis < axisCount; axis++) {
      boolean full = dense || filled[axis] > count / 6;
      pointsOnAxis[axis] = full ? null : new int[filled[axis]];
      valuesOnAxis[axis] = new double[full ? count : filled[axis]];
    }
    int[] next = new int[axisCount];
    for (int point = 0; point < count; point++) {
      for (int i = 0; i < axes[point].length; i++) {
        int axis = axes[point][i];
        if (pointsOnAxis[axis] == null) {
          valuesOnAxis[axis][point] = values[point][i];
        } else {
          pointsOnAxis[axis][next[axis]] = point;
          valuesOnAxis[axis][next[axis]++] = values[point][i];
        }
      }
    }
  }

  /** The dot product of a vector with every point. */
  double[] dotWithAll(int[] xAxes, double[] xValues, int size) {
    double[] dots = new double[count];
    int i = 0;
    for (; dense && i + 4 <= size; i += 4) {
      addFourAxes(dots, xAxes, xValues, i);
    }
    for (; i < size; i++) {
      double x = xValues[i];
      int[] points = pointsOnAxis[xAxes[i]];
      double[] column = valuesOnAxis[xAxes[i]];
      if (points == null) {
        addDense(dots, x, column);
      } else {
        addSparse(dots, x, points, column);
      }
    }
    return dots;
  }

  private void addFourAxes(double[] dots, int[] xAxes, double[] xValues, int i) {
    double[] a = valuesOnAxis[xAxes[i]];
    double[] b = valuesOnAxis[xAxes[i + 1]];
    double[] c = valuesOnAxis[xAxes[i + 2]];
    double[] d = valuesOnAxis[xAxes[i + 3]];
    double xa = xValues[i];
    double xb = xValues[i + 1];
    double xc = xValues[i + 2];
    double xd = xValues[i + 3];
    for (int p = 0; p < dots.length; p++) {
      dots[p] = dots[p] + xa * a[p] + xb * b[p] + xc * c[p] + xd * d[p];
    }
  }

  /** The dot product of a point with a vector that holds every axis. */
  double dot(int point, double[] vector) {
    double[] x = values[point];
    double sum = 0;
    if (dense) {
      for (int axis = 0; axis < x.length; axis++) {
        sum += vector[axis] * x[axis];
      }
    } else if (binary) {
      for (int axis : axes[point]) {
        sum += vector[axis];
      }
    } else {
      int[] at = axes[point];
      for (int i = 0; i < at.length; i++) {
        sum += vector[at[i]] * x[i];
      }
    }
    return sum;
  }

  /** Adds a multiple of a point to a vector that holds every axis. */
  void addTo(double[] vector, double factor, int point) {
    if (dense) {
      addDense(vector, factor, values[point]);
    } else if (binary) {
      for (int axis : axes[point]) {
        vector[axis] += factor;
      }
    } else {
      addSparse(vector, factor, axes[point], values[point]);
    }
  }

  void scatter(int point, double[] vector) {
    for (int i = 0; i < axes[point].length; i++) {
      vector[axes[point][i]] = values[point][i];
    }
  }

  private static void addDense(double[] sums, double factor, double[] terms) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += factor * terms[i];
    }
  }

  private static void addSparse(double[] sums, double factor, int[] at, double[] terms) {
    for (int i = 0; i < at.length; i++) {
      sums[at[i]] += factor * terms[i];
    }
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(count);
    for (int point = 0; point < count; point++) {
      Wire.writeInts(out, axes[point]);
      Wire.writeDoubles(out, values[point]);
    }
  }

  static Points read(DataInputStream in, int axisCount) throws IOException {
    int[][] axes = new int[Wire.readCount(in)][];
    double[][] values = new double[axes.length][];
    for (int point = 0; point < axes.length; point++) {
      axes[point] = Wire.readInts(in);
      values[point] = Wire.readDoubles(in);
    }
    return new Points(axisCount, axes, values);
  }
}
