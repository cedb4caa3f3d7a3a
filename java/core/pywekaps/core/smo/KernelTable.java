package pywekaps.core.smo;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import weka.classifiers.functions.supportVector.SMOset;
import weka.core.Instance;
import weka.core.Instances;

/**
 * A non-linear kernel's values, which all labels and pairs share, filled a row at a time. The RBF
 * rounds differently for (i, j) and (j, i), so a row has both, side by side.
 */
final class KernelTable {
  private static final int SLOTS = 4;
  private static final int SLOT_BITS = 8;
  private static final int EACH_SLOT = 0x01010101;
  private static final int MOST_KEYS_IN_A_BUCKET = 126;

  private final Points points;
  private final KernelFormula formula;
  private final AtomicReferenceArray<double[]> rows;

  KernelTable(Points points, KernelFormula formula) {
    this.points = points;
    this.formula = formula;
    rows = new AtomicReferenceArray<>(points.count);
  }

  static boolean fits(Points points, long budgetBytes) {
    return 2L * Double.BYTES * points.count * points.count <= budgetBytes;
  }

  /** Whether a view can follow Weka's cache of this size, on so many examples. */
  static boolean follows(int cacheSize, int examples) {
    long keys = (long) examples * examples;
    return cacheSize > 0 && keys < Math.min(Integer.MAX_VALUE, (long) MOST_KEYS_IN_A_BUCKET * cacheSize);
  }

  private double[] row(int point) {
    double[] row = rows.get(point);
    if (row == null) {
      double[] dots =
          points.dotWithAll(points.axes[point], points.values[point], points.axes[point].length);
      double[] norms = points.squaredNorms;
      row = new double[2 * dots.length];
      for (int other = 0; other < dots.length; other++) {
        row[2 * other] = formula.apply(dots[other], norms[point], norms[other]);
        row[2 * other + 1] = formula.apply(dots[other], norms[other], norms[point]);
      }
      rows.set(point, row);
    }
    return row;
  }

  /**
   * One thread's kernel. Stock SMO gets both (i, j) and (j, i) in the rounding that its cache
   * holds, so this keeps track of what that cache would hold: a byte for each of a bucket's four
   * slots, which says whose it is and in which order it was first asked for.
   */
  @SuppressWarnings("serial") // Never serialised.
  final class View extends SharedKernels.Uncached {
    private final PairData pair;
    private final int cacheSize;
    private int[] buckets = new int[0];
    private int bucketCount;
    private double[][] rowOf;

    /** For each (i, j) that the cache will keep for good: 1, or 2 if it is reversed. Else 0. */
    private byte[] settled = new byte[0];

    /** The buckets that more keys fall into than they have slots, for this many examples. */
    private boolean[] crowded;

    private int crowdedFor;
    private int[] terms;
    private int[] places;
    private int[] unsettled;

    View(PairData pair, int cacheSize) {
      this.pair = pair;
      this.cacheSize = cacheSize;
    }

    @Override
    public void buildKernel(Instances data) {
      rowOf = new double[pair.points.length][];
      Arrays.setAll(rowOf, i -> row(pair.points[i]));
      bucketCount = SharedKernels.equivalentCacheSize(cacheSize, rowOf.length);
      buckets = buckets.length < bucketCount ? new int[bucketCount] : buckets;
      Arrays.fill(buckets, 0, bucketCount, 0);
      int count = rowOf.length;
      terms = new int[count];
      places = new int[count];
      unsettled = new int[count];
      settled = settled.length < count * count ? new byte[count * count] : settled;
      Arrays.fill(settled, 0, count * count, (byte) (formula.radial ? 0 : 1));
      if (formula.radial && crowdedFor != count) {
        findCrowded(count);
      }
    }

    private void findCrowded(int count) {
      crowdedFor = count;
      crowded = new boolean[bucketCount];
      byte[] keys = new byte[bucketCount];
      for (int low = 0; low < count && count * count > SLOTS * bucketCount; low++) {
        for (int high = low; high < count; high++) {
          int bucket = (high + low * count) % bucketCount;
          crowded[bucket] = ++keys[bucket] > SLOTS;
        }
      }
    }

    /** Calibration asks with no index, and that goes past the cache. */
    @Override
    public double eval(int i, int j, Instance example) {
      if (i < 0) {
        return rowOf[((PairData.Example) example).position][2 * pair.points[j]];
      }
      int known = settled[i * rowOf.length + j];
      return rowOf[i][2 * pair.points[j] + (known > 0 ? known - 1 : reversedInCache(i, j))];
    }

    /** Example i's output before the bias, summed in Weka's order. */
    double output(int i, SMOset supports, double[] classes, double[] alphas) {
      int start = i * rowOf.length;
      int count = 0;
      int open = 0;
      // The cache is asked in a loop of its own, since no processor can guess for which.
      for (int j = supports.getNext(-1); j != -1; j = supports.getNext(j)) {
        int known = settled[start + j];
        unsettled[open] = count;
        open += (known - 1) >>> 31;
        terms[count] = j;
        places[count++] = 2 * pair.points[j] + (known >> 1);
      }
      for (int n = 0; n < open; n++) {
        places[unsettled[n]] += reversedInCache(i, terms[unsettled[n]]);
      }
      double[] row = rowOf[i];
      double sum = 0;
      for (int n = 0; n < count; n++) {
        sum += classes[terms[n]] * alphas[terms[n]] * row[places[n]];
      }
      return sum;
    }

    /** 1 or 0. A key that is found changes places with the first; a new one pushes the last out. */
    private int reversedInCache(int i, int j) {
      int descending = (j - i) >>> 31;
      int key = Math.max(i, j) + Math.min(i, j) * rowOf.length;
      int lap = key / bucketCount;
      int bucket = key - lap * bucketCount;
      if (!crowded[bucket]) {
        settled[j * rowOf.length + i] = 2;
        settled[i * rowOf.length + j] = 1;
        return 0;
      }
      int slots = buckets[bucket];
      // The top bit of the byte that holds this key, found without a branch for each slot.
      int others = (slots >>> 1 & 0x7F * EACH_SLOT) ^ (lap + 1) * EACH_SLOT;
      int found = ~(others + 0x7F * EACH_SLOT) & 0x80 * EACH_SLOT;
      if (found == 0) {
        buckets[bucket] = slots << SLOT_BITS | (lap + 1) << 1 | descending;
        return 0;
      }
      int shift = Integer.numberOfTrailingZeros(found) - (SLOT_BITS - 1);
      int slot = slots >>> shift;
      int exchange = (slot ^ slots) & 0xFF;
      buckets[bucket] = slots ^ exchange ^ exchange << shift;
      return (slot ^ descending) & 1;
    }
  }
}
