package pywekaps.core.smo;

import java.util.Arrays;
import pywekaps.core.member.Problem;
import pywekaps.core.table.Table;

/** A problem's rows as SMO sees them. Problems on the same rows share one. */
final class ScaledRows {
  final Scaling scaling;
  final Points points;
  final DotProducts dots;

  /** Null for the linear kernel, and where it would not fit. */
  final KernelTable kernels;

  /** For each row of the problem: its point, which its copies share, and its weight. */
  final int[] pointOf;

  final double[] weightOf;

  ScaledRows(
      Table table, Problem problem, int filterType, KernelFormula formula, long cacheBytes)
      throws InterruptedException {
    int[] rows = problem.rows;
    int[] pointOfRow = new int[table.weights.length];
    Arrays.fill(pointOfRow, -1);
    int[] distinct = new int[rows.length];
    int count = 0;
    pointOf = new int[rows.length];
    weightOf = new double[rows.length];
    // With points numbered class by class, a pair reads two short runs of each row of dot products.
    for (int[] ofClass : problem.rowsByClass()) {
      for (int i : ofClass) {
        if (pointOfRow[rows[i]] < 0) {
          pointOfRow[rows[i]] = count;
          distinct[count++] = rows[i];
        }
        pointOf[i] = pointOfRow[rows[i]];
        weightOf[i] = table.weights[rows[i]];
      }
    }
    scaling = Scaling.fit(table, rows, filterType);
    points = Points.of(table, Arrays.copyOf(distinct, count), scaling);
    dots = new DotProducts(points, cacheBytes);
    boolean tabled = !formula.isLinear() && KernelTable.fits(points, cacheBytes / 2);
    kernels = tabled ? new KernelTable(points, formula) : null;
  }
}
