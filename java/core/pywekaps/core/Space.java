package pywekaps.core;

import java.util.Arrays;

/** A problem's rows as SMO sees them. Problems on the same rows share one space. */
final class Space {
  final Scaling scaling;
  final Points points;
  final DotProducts dots;

  /** For each row of the problem: its point, which its copies share, and its weight. */
  final int[] pointOf;

  final double[] weightOf;

  Space(Table table, int[] rows, int filterType, long cacheBytes) throws InterruptedException {
    int[] distinct = Arrays.stream(rows).sorted().distinct().toArray();
    scaling = Scaling.fit(table, rows, filterType);
    points = Points.of(table, distinct, scaling);
    dots = new DotProducts(points, cacheBytes);
    pointOf = new int[rows.length];
    weightOf = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      pointOf[i] = Arrays.binarySearch(distinct, rows[i]);
      weightOf[i] = table.weights[rows[i]];
    }
  }
}
