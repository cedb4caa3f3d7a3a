package pywekaps.core.smo;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.concurrent.Callable;
import pywekaps.core.table.Table;
import weka.classifiers.functions.SMO;
import weka.core.Utils;

/**
 * The rows that a thread trained on last. MEKA's BR and RAkEL train one SMO after another on equal
 * features, and these then share their scaling and their dot products.
 */
final class RecentRows {
  /** Soft, so that Java frees it before it runs out of memory. */
  private static final ThreadLocal<SoftReference<RecentRows>> LAST =
      ThreadLocal.withInitial(() -> new SoftReference<>(null));

  private final String settings;
  private final Table table;
  private final ScaledRows scaled;

  private RecentRows(String settings, Table table, ScaledRows scaled) {
    this.settings = settings;
    this.table = table;
    this.scaled = scaled;
  }

  static ScaledRows scaled(SMO smo, Table table, Callable<ScaledRows> scale) throws Exception {
    String settings = smo.getFilterType() + " " + Utils.toCommandLine(smo.getKernel());
    RecentRows last = LAST.get().get();
    if (last != null && last.settings.equals(settings) && areEqual(last.table, table)) {
      return last.scaled;
    }
    LAST.remove();
    ScaledRows scaled = scale.call();
    LAST.set(new SoftReference<>(new RecentRows(settings, table, scaled)));
    return scaled;
  }

  private static boolean areEqual(Table one, Table other) {
    return Arrays.equals(one.header.kinds, other.header.kinds)
        && Arrays.equals(one.header.counts, other.header.counts)
        && Arrays.equals(one.starts, other.starts)
        && Arrays.equals(one.columns, other.columns)
        && Arrays.equals(one.values, other.values)
        && Arrays.equals(one.weights, other.weights);
  }
}
