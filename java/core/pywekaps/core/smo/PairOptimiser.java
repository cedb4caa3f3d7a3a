package pywekaps.core.smo;

import java.util.Arrays;
import java.util.Random;
import pywekaps.core.member.Problem;
import pywekaps.core.runtime.Parallel;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.CachedKernel;
import weka.classifiers.functions.supportVector.Kernel;
import weka.classifiers.functions.supportVector.SMOset;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Runs Weka's optimiser on one pair after another, on one thread. Weka chooses and takes every
 * step; this class only supplies its kernel values and keeps its weight vector.
 */
@SuppressWarnings("serial") // Never serialised.
final class PairOptimiser extends SMO {
  private static final SMOset NO_SUPPORTS = new SMOset(0);

  private final ScaledRows scaled;
  private final Points points;
  private final Problem problem;
  private final PairData data = new PairData();
  private final DotProducts.View dots;
  private final Kernel sharedKernel;
  private final KernelTable.View tabledKernel;
  private final int cacheSize;
  private final double[] weights;
  private final LinearPair.Packer packer;
  private final DualPair.Packer dualPacker;
  private final Machine machine = new Machine();
  private boolean tabled;

  PairOptimiser(SMO settings, ScaledRows scaled, Problem problem) throws Exception {
    this.scaled = scaled;
    this.points = scaled.points;
    this.problem = problem;
    KernelFormula formula = KernelFormula.of(settings.getKernel());
    m_C = settings.getC();
    m_tol = settings.getToleranceParameter();
    m_eps = settings.getEpsilon();
    m_fitCalibratorModels = settings.getBuildCalibrationModels();
    m_calibrator = settings.getCalibrator();
    m_numFolds = settings.getNumFolds();
    m_randomSeed = settings.getRandomSeed();
    m_KernelIsLinear = formula.isLinear();
    m_checksTurnedOff = true;
    m_classIndex = points.axisCount;
    if (m_fitCalibratorModels) {
      m_kernel = Kernel.makeCopy(settings.getKernel());
    }
    cacheSize = ((CachedKernel) settings.getKernel()).getCacheSize();
    dots = scaled.dots.new View();
    sharedKernel =
        m_KernelIsLinear
            ? new SharedKernels.Linear(dots)
            : new SharedKernels.NonLinear(formula, dots, points, data);
    tabledKernel = scaled.kernels == null ? null : scaled.kernels.new View(data, cacheSize);
    weights = new double[points.axisCount];
    packer = new LinearPair.Packer(points.axisCount);
    dualPacker = isDual(settings, scaled, problem) ? new DualPair.Packer(points) : null;
  }

  /** Whether linear pairs are kept as {@link DualPair}s. -M needs more of an output than its sign. */
  static boolean isDual(SMO settings, ScaledRows scaled, Problem problem) {
    return !settings.getBuildCalibrationModels()
        && DualPair.suits(scaled.points, problem.classCount);
  }

  /** Trains on these rows of the problem, in this order. They are those of the two classes. */
  Pair train(int[] rows, int first, int second) throws Exception {
    data.select(scaled.pointOf, scaled.weightOf, problem, rows, first);
    if (m_fitCalibratorModels && problem.classNames != null) {
      data.nameClasses(problem.classNames[first], problem.classNames[second]);
    }
    tabled = tabledKernel != null && KernelTable.follows(cacheSize, rows.length);
    if (!tabled) {
      dots.select(data.points);
    }
    if (!tabled && !m_KernelIsLinear) {
      shrinkCache(sharedKernel);
    }
    Arrays.fill(weights, 0);
    return machine.optimise();
  }

  /** The calibration of the pair trained last, or null without -M. */
  Calibration calibration() {
    return m_fitCalibratorModels ? machine.calibration() : null;
  }

  private void shrinkCache(Kernel kernel) {
    int size = SharedKernels.equivalentCacheSize(cacheSize, data.numInstances());
    ((CachedKernel) kernel).setCacheSize(size);
  }

  private final class Machine extends BinarySMO {
    /** Noted at a pair's first step, since Weka drops its own after linear training. */
    private SMOset supportSet;

    private double[] sides;
    private double[] alphas;

    Pair optimise() throws Exception {
      supportSet = NO_SUPPORTS;
      setKernel(tabled ? tabledKernel : sharedKernel);
      buildClassifier(data, 0, 1, m_fitCalibratorModels, m_numFolds, m_randomSeed);
      if (m_KernelIsLinear && dualPacker == null) {
        return packer.pack(m_b, weights);
      }
      int[] supports = new int[supportSet.numElements()];
      double[] coefficients = new double[supports.length];
      for (int n = 0, i = -1; n < supports.length; n++) {
        i = supportSet.getNext(i);
        supports[n] = data.points[i];
        coefficients[n] = sides[i] * alphas[i];
      }
      return m_KernelIsLinear
          ? dualPacker.pack(m_b, weights, supports, coefficients)
          : new KernelPair(m_b, supports, coefficients);
    }

    Calibration calibration() {
      return new Calibration(this.m_calibrator, m_sumOfWeights);
    }

    @Override
    public double SVMOutput(int index, Instance example) throws Exception {
      if (tabled && index >= 0) {
        return tabledKernel.output(index, m_supportVectors, m_class, m_alpha) - m_b;
      }
      if (!m_KernelIsLinear) {
        return super.SVMOutput(index, example);
      }
      return points.dot(data.points[((PairData.Example) example).position], weights) - m_b;
    }

    /** The examples look empty to Weka, so the change in the weights is applied here. */
    @Override
    protected boolean takeStep(int i1, int i2, double error2) throws Exception {
      Parallel.stopIfCancelled();
      if (alphas != m_alpha) {
        supportSet = m_supportVectors;
        sides = m_class;
        alphas = m_alpha;
      }
      // Fetched here, the JIT leaves all of that code out of Weka's inner loop.
      if (!tabled) {
        dots.fetch(i1);
        dots.fetch(i2);
      }
      double before1 = m_alpha[i1];
      double before2 = m_alpha[i2];
      boolean moved = super.takeStep(i1, i2, error2);
      if (moved && m_KernelIsLinear) {
        points.addTo(weights, m_class[i1] * (m_alpha[i1] - before1), data.points[i1]);
        points.addTo(weights, m_class[i2] * (m_alpha[i2] - before2), data.points[i2]);
      }
      return moved;
    }

    /** Under -V, Weka trains further machines of its own, which need the values. */
    @Override
    protected void fitCalibrator(Instances pair, int first, int second, int folds, Random random)
        throws Exception {
      shrinkCache(PairOptimiser.this.m_kernel);
      super.fitCalibrator(folds > 0 ? data.withValues(points) : pair, first, second, folds, random);
    }
  }
}
