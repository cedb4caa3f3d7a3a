package pywekaps.core.smo;

import weka.classifiers.functions.supportVector.CachedKernel;
import weka.classifiers.functions.supportVector.Kernel;
import weka.core.Instance;

/** Kernels for Weka's optimiser that read shared values. */
@SuppressWarnings("serial") // Never serialised.
final class SharedKernels {
  private SharedKernels() {}

  /** A kernel whose values are at hand, and so need no cache. */
  abstract static class Uncached extends Kernel {
    @Override
    public String globalInfo() {
      return "A kernel over shared values.";
    }

    @Override
    public void clean() {}

    @Override
    public int numEvals() {
      return 0;
    }

    @Override
    public int numCacheHits() {
      return 0;
    }
  }

  static final class Linear extends Uncached {
    private final DotProducts.View dots;

    Linear(DotProducts.View dots) {
      this.dots = dots;
    }

    @Override
    public double eval(int i, int j, Instance example) {
      return dots.dot(i, j);
    }
  }

  static final class Tabled extends Uncached {
    private final float[][] gram;
    private final PairData pair;

    Tabled(float[][] gram, PairData pair) {
      this.gram = gram;
      this.pair = pair;
    }

    @Override
    public double eval(int i, int j, Instance example) {
      return gram[pair.points[i]][pair.points[j]];
    }
  }

  /**
   * Where no {@link KernelTable} fits. It keeps Weka's cache, which is part of the result.
   */
  static final class NonLinear extends CachedKernel {
    private final KernelFormula formula;
    private final DotProducts.View dots;
    private final double[] squaredNorms;
    private final PairData pair;

    NonLinear(KernelFormula formula, DotProducts.View dots, Points points, PairData pair) {
      this.formula = formula;
      this.dots = dots;
      this.squaredNorms = points.squaredNorms;
      this.pair = pair;
    }

    @Override
    protected double evaluate(int i, int j, Instance example) {
      if (formula.radial && i == j) {
        return 1;
      }
      int first = ((PairData.Example) example).position;
      // Weka sums over support vectors j, whose rows of the table are the ones most in use.
      return formula.apply(
          dots.dot(j, first), squaredNorms[pair.points[first]], squaredNorms[pair.points[j]]);
    }

    @Override
    public String globalInfo() {
      return "A polynomial or RBF kernel over shared dot products.";
    }
  }

  /**
   * The smallest cache that behaves like one of the given size. Weka's has four slots a bucket and
   * keys below n squared, so a quarter of that many buckets never evicts.
   */
  static int equivalentCacheSize(int size, int examples) {
    return (int) Math.min(size, (long) examples * examples / 4 + 1);
  }
}
