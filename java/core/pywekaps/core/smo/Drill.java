package pywekaps.core.smo;

import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import pywekaps.core.member.Problem;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.functions.SMO;

/**
 * Tiny made-up pairs that take Weka's step through its rare branches. Java's compiler leaves out a
 * branch that it has not seen, and starts again when one is taken: in a first fit, up to six times.
 */
final class Drill {
  /** A problem with fewer rows times classes is over before the step is compiled. */
  private static final int LEAST_WORK = 500;

  private static final int PAIRS = 300;
  private static final int MOST_ROWS_IN_A_PAIR = 8;
  private static final int ROWS = 32;
  private static final int COLUMNS = 4;

  /** Steps that are too small to take are rare, but for a coarse epsilon. */
  private static final double COARSE_EPSILON = 0.2;

  private static final AtomicBoolean DONE = new AtomicBoolean();

  private Drill() {}

  /** Runs once in a JVM, on the real problem's kind of values, so that no other's is compiled. */
  static void before(Problem real, boolean binary) throws Exception {
    if ((long) real.rows.length * real.classCount < LEAST_WORK || DONE.getAndSet(true)) {
      return;
    }
    int[] rows = new int[ROWS];
    int[] classes = new int[ROWS];
    for (int row = 0; row < ROWS; row++) {
      rows[row] = row;
      classes[row] = row % 2;
    }
    Problem problem = new Problem(rows, classes, 2);
    Random random = new Random(0);
    SMO settings = new SMO();
    KernelFormula linear = KernelFormula.of(settings.getKernel());
    ScaledRows scaled =
        new ScaledRows(table(random, binary), problem, SMO.FILTER_NONE, linear, Long.MAX_VALUE);
    PairOptimiser fine = new PairOptimiser(settings, scaled, problem);
    settings.setEpsilon(COARSE_EPSILON);
    PairOptimiser coarse = new PairOptimiser(settings, scaled, problem);
    for (int pair = 0; pair < PAIRS; pair++) {
      int[] chosen = new int[2 + random.nextInt(MOST_ROWS_IN_A_PAIR - 1)];
      for (int i = 0; i < chosen.length; i++) {
        chosen[i] = 2 * random.nextInt(ROWS / 2) + i % 2;
      }
      (pair % 2 == 0 ? fine : coarse).train(chosen, 0, 1);
    }
  }

  /** Equal rows in both classes, and weights that differ, reach the other branches. */
  private static Table table(Random random, boolean binary) {
    int[] starts = new int[ROWS + 1];
    double[] values = new double[ROWS * COLUMNS];
    double[] weights = new double[ROWS];
    for (int row = 0; row < ROWS; row++) {
      starts[row + 1] = (row + 1) * COLUMNS;
      weights[row] = row == 0 ? 0 : 0.1 * (1 << random.nextInt(6));
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextInt(2) * (binary ? 1 : 0.7);
    }
    Header header = new Header(new int[COLUMNS], new int[COLUMNS], new String[COLUMNS]);
    return new Table(header, starts, null, values, weights);
  }
}
