package pywekaps.core.smo;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import pywekaps.core.member.ConstantMember;
import pywekaps.core.member.Member;
import pywekaps.core.member.Problem;
import pywekaps.core.runtime.Parallel;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;
import weka.classifiers.functions.FastSMO;
import weka.classifiers.functions.SMO;
import weka.core.Attribute;

/** The fast engine: stock SMO's pairs, on threads, over shared dot products. */
public final class SmoDriver {
  /** Overrides the bytes that the dot products may take, by default a quarter of the heap. */
  private static final String CACHE_PROPERTY = "pywekaps.cacheBytes";

  /** Past this, products may overflow, and a 0 times infinity is no longer a harmless term. */
  private static final double LARGEST_VALUE = 1e100;

  private static final double USABLE_HEAP = 0.7;
  private static final int SAMPLED_PAIRS = 200;
  private static final int CALIBRATOR_BYTES = 4000;
  private static final int PAIRS_TO_OCCUPY_A_THREAD = 16;

  private final SMO settings;
  private final Table table;
  private final KernelFormula formula;
  private final long heap = Runtime.getRuntime().maxMemory();
  private final long cacheBytes = Long.getLong(CACHE_PROPERTY, heap / 4);

  public SmoDriver(Classifier settings, Table table) {
    this.settings = (SMO) settings;
    this.table = table;
    formula = KernelFormula.of(this.settings.getKernel());
  }

  /** Another subclass of SMO may learn in a way of its own. */
  public static boolean covers(Classifier learner, Table table) {
    boolean isSmo = learner.getClass() == SMO.class || learner.getClass() == FastSMO.class;
    return isSmo && covers((SMO) learner) && covers(table);
  }

  static boolean covers(SMO settings) {
    return !settings.getChecksTurnedOff() && KernelFormula.of(settings.getKernel()) != null;
  }

  static boolean covers(Table table) {
    for (double value : table.values) {
      if (Math.abs(value) > LARGEST_VALUE) {
        return false;
      }
    }
    for (int kind : table.header.kinds) {
      if (kind != Attribute.NUMERIC && kind != Attribute.NOMINAL) {
        return false;
      }
    }
    return true;
  }

  public Member[] train(Problem[] problems, int threads) throws Exception {
    long pairs = Arrays.stream(problems).mapToLong(Problem::pairCount).sum();
    // Many pairs keep all threads busy within one problem, and then one table serves them all.
    boolean manyPairs = pairs >= (long) PAIRS_TO_OCCUPY_A_THREAD * threads * problems.length;
    int problemThreads = manyPairs ? 1 : Math.min(threads, problems.length);
    int pairThreads = (threads + problemThreads - 1) / problemThreads;
    boolean sameRows =
        Arrays.stream(problems).allMatch(p -> Arrays.equals(p.rows, problems[0].rows));
    ScaledRows shared = sameRows ? scale(problems[0]) : null;
    Member[] members = new Member[problems.length];
    Parallel.forEach(
        problems.length,
        problemThreads,
        i -> {
          Problem problem = problems[i];
          if (problem.classCount == 1) {
            members[i] = new ConstantMember();
          } else {
            ScaledRows scaled = sameRows ? shared : scale(problem, cacheBytes / problemThreads);
            members[i] = train(problem, scaled, pairThreads);
          }
        });
    return members;
  }

  ScaledRows scale(Problem problem) throws InterruptedException {
    return scale(problem, cacheBytes);
  }

  private ScaledRows scale(Problem problem, long budget) throws InterruptedException {
    int filterType = settings.getFilterType().getSelectedTag().getID();
    return new ScaledRows(table, problem, filterType, formula, budget);
  }

  SmoMember train(Problem problem, ScaledRows scaled, int threads) throws Exception {
    if (formula.isLinear()) {
      Drill.before(problem, scaled.points.binary);
    }
    Pair[] pairs = new Pair[Math.toIntExact(problem.pairCount())];
    Calibration[] calibrations =
        settings.getBuildCalibrationModels() ? new Calibration[pairs.length] : null;
    PairQueue queue = new PairQueue(problem.rowsByClass(), settings.getRandomSeed());
    Parallel.onThreads(
        Math.min(threads, pairs.length),
        () -> {
          PairOptimiser optimiser = new PairOptimiser(settings, scaled, problem);
          for (List<PairQueue.Task> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
            for (PairQueue.Task task : batch) {
              pairs[task.index] = optimiser.train(task.rows, task.first, task.second);
              if (calibrations != null) {
                calibrations[task.index] = optimiser.calibration();
              }
            }
          }
        });
    boolean keepsRows = !formula.isLinear() || PairOptimiser.isDual(settings, scaled, problem);
    Points supports = keepsRows ? scaled.points : null;
    return new SmoMember(
        problem.classCount, scaled.scaling, formula, supports, pairs, calibrations, false);
  }

  /** Where the worst case would not fit, a sample of pairs tells what they really take. */
  public String whyTooLarge(Problem[] problems) throws Exception {
    long pairs = Arrays.stream(problems).mapToLong(Problem::pairCount).sum();
    Problem largest = Arrays.stream(problems).max(Comparator.comparing(Problem::pairCount)).get();
    long features = table.header.texts.length;
    long extra = settings.getBuildCalibrationModels() ? CALIBRATOR_BYTES : 0;
    double worst = 100 + extra + (formula.isLinear() ? 9.0 * features : 12.0 * largest.rows.length);
    double room =
        formula.isLinear() && extra == 0 ? WeightStore.capacityBytes() : USABLE_HEAP * heap;
    if (pairs <= SAMPLED_PAIRS || pairs * worst < room) {
      return null;
    }
    PairOptimiser optimiser = new PairOptimiser(settings, scale(largest, 0), largest);
    PairQueue queue = new PairQueue(largest.rowsByClass(), 0);
    double bytes = 0;
    for (int i = 0; i < SAMPLED_PAIRS; i++) {
      PairQueue.Task task = queue.sample();
      Pair pair = optimiser.train(task.rows, task.first, task.second);
      bytes += (pair.bytes() + extra) * pairs / SAMPLED_PAIRS;
    }
    if (bytes <= room) {
      return null;
    }
    double gigabytes = bytes / (1 << 30);
    return String.format(
        Locale.ROOT,
        "With up to %,d classes, SMO must train %,d pairs, which need about %.1f GB; the Java heap"
            + " is %.1f GB. Prune (use PS or EPS, or raise p), or set PYWEKA_PS_HEAP=%dg before"
            + " starting.",
        largest.classCount, pairs, gigabytes, (double) heap / (1 << 30),
        (long) Math.ceil(1.5 * gigabytes));
  }
}
