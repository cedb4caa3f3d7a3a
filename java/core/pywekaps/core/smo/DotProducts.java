package pywekaps.core.smo;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The table of dot products that all pairs share, filled a row at a time within a budget. */
final class DotProducts {
  private final Points points;
  private final AtomicLong bytesLeft;

  /** Soft, so that a filling heap costs time and not the training. */
  private final AtomicReferenceArray<SoftReference<double[]>> rows;

  DotProducts(Points points, long budgetBytes) {
    this.points = points;
    bytesLeft = new AtomicLong(budgetBytes);
    rows = new AtomicReferenceArray<>(points.count);
  }

  /** The point's dot product with every point, or null when the budget has no room for it. */
  private double[] row(int point) {
    SoftReference<double[]> kept = rows.get(point);
    if (kept != null) {
      return kept.get();
    }
    if (bytesLeft.get() < 0 || bytesLeft.addAndGet(-(long) Double.BYTES * points.count) < 0) {
      return null;
    }
    double[] row =
        points.dotWithAll(points.axes[point], points.values[point], points.axes[point].length);
    rows.set(point, new SoftReference<>(row));
    return row;
  }

  /** One thread's view of the table, for one pair at a time. */
  final class View {
    private final double[][] spread = new double[2][points.axisCount];
    private final int[] spreadPoint = {-1, -1};
    private int lastSlot;
    private int[] pointOf;
    private double[][] rowOf;
    private boolean[] fetched;

    void select(int[] pairPoints) {
      pointOf = pairPoints;
      rowOf = new double[pairPoints.length][];
      fetched = new boolean[pairPoints.length];
    }

    /** Looks up example i's row of the table, and says whether it has one. */
    boolean fetch(int i) {
      if (!fetched[i]) {
        fetched[i] = true;
        rowOf[i] = row(pointOf[i]);
      }
      return rowOf[i] != null;
    }

    /** The dot product of the pair's examples i and j. */
    double dot(int i, int j) {
      double[] row = rowOf[i];
      return row != null ? row[pointOf[j]] : withoutRow(i, j);
    }

    private double withoutRow(int i, int j) {
      if (fetch(i)) {
        return rowOf[i][pointOf[j]];
      }
      return fetch(j) ? rowOf[j][pointOf[i]] : points.dot(pointOf[j], spread(pointOf[i]));
    }

    /** A step alternates between two points, so two stay spread out. */
    private double[] spread(int point) {
      if (spreadPoint[lastSlot] != point) {
        lastSlot ^= 1;
      }
      if (spreadPoint[lastSlot] != point) {
        Arrays.fill(spread[lastSlot], 0);
        points.scatter(point, spread[lastSlot]);
        spreadPoint[lastSlot] = point;
      }
      return spread[lastSlot];
    }
  }
}
