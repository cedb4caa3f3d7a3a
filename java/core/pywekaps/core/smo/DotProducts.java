package pywekaps.core.smo;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The table of dot products that all pairs share, filled a row at a time within a budget. */
final class DotProducts {
  private final Points points;
  private final AtomicLong bytesLeft;

  /** Those of rows of 0 and 1 are counts, which a char holds in a quarter of the room. */
  private final boolean areCounts;

  /** Each a double[] or a char[]. Soft, so that a filling heap costs time and not the training. */
  private final AtomicReferenceArray<SoftReference<Object>> rows;

  DotProducts(Points points, long budgetBytes) {
    this.points = points;
    areCounts = points.binary && points.axisCount <= Character.MAX_VALUE;
    bytesLeft = new AtomicLong(budgetBytes);
    rows = new AtomicReferenceArray<>(points.count);
  }

  /** The point's dot product with every point, or null when the budget has no room for it. */
  private Object row(int point) {
    SoftReference<Object> kept = rows.get(point);
    if (kept != null) {
      return kept.get();
    }
    long bytes = (long) (areCounts ? Character.BYTES : Double.BYTES) * points.count;
    if (bytesLeft.get() < 0 || bytesLeft.addAndGet(-bytes) < 0) {
      return null;
    }
    double[] dots =
        points.dotWithAll(points.axes[point], points.values[point], points.axes[point].length);
    Object row = areCounts ? counts(dots) : dots;
    rows.set(point, new SoftReference<>(row));
    return row;
  }

  private static char[] counts(double[] dots) {
    char[] counts = new char[dots.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = (char) dots[i];
    }
    return counts;
  }

  /** One thread's view of the table, for one pair at a time. */
  final class View {
    private final double[][] spread = new double[2][points.axisCount];
    private final int[] spreadPoint = {-1, -1};
    private int lastSlot;
    private int[] pointOf;
    private double[][] rowOf;
    private char[][] countsOf;
    private boolean[] fetched;

    void select(int[] pairPoints) {
      pointOf = pairPoints;
      rowOf = new double[pairPoints.length][];
      countsOf = new char[pairPoints.length][];
      fetched = new boolean[pairPoints.length];
    }

    /** Looks up example i's row of the table, and says whether it has one. */
    boolean fetch(int i) {
      if (!fetched[i]) {
        fetched[i] = true;
        Object row = row(pointOf[i]);
        rowOf[i] = areCounts ? null : (double[]) row;
        countsOf[i] = areCounts ? (char[]) row : null;
      }
      return rowOf[i] != null || countsOf[i] != null;
    }

    /** The dot product of the pair's examples i and j. */
    double dot(int i, int j) {
      if (areCounts) {
        char[] counts = countsOf[i];
        return counts != null ? counts[pointOf[j]] : withoutRow(i, j);
      }
      double[] row = rowOf[i];
      return row != null ? row[pointOf[j]] : withoutRow(i, j);
    }

    private double withoutRow(int i, int j) {
      if (fetch(i)) {
        return dot(i, j);
      }
      return fetch(j) ? dot(j, i) : points.dot(pointOf[j], spread(pointOf[i]));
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
