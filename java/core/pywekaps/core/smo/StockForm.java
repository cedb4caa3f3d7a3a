package pywekaps.core.smo;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.SMOset;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;

/** A model of the fast engine in stock SMO's fields, so that SMO's own code prints it. */
@SuppressWarnings("serial") // Never serialised.
final class StockForm extends SMO {
  private final SmoMember member;

  /** The attributes as SMO's filters leave them. */
  private final Instances filtered;

  private final int[] attributeOfAxis;

  StockForm(SMO settings, SmoModel model) {
    member = model.member;
    filtered = withIndicators(model.header);
    m_classIndex = filtered.classIndex();
    m_classAttribute = filtered.classAttribute();
    m_kernel = settings.getKernel();
    m_KernelIsLinear = member.formula.isLinear();
    m_fitCalibratorModels = model.isCalibrated();
    setFilterType(settings.getFilterType());
    attributeOfAxis = member.scaling.featureOfAxis();
    Arrays.setAll(attributeOfAxis, i -> attributeOfAxis[i] + (attributeOfAxis[i] < m_classIndex ? 0 : 1));
    m_classifiers = new BinarySMO[member.classCount()][member.classCount()];
    // SMO prints support vectors in the order of a pair's shuffled rows, so those are drawn again.
    PairQueue queue = new PairQueue(model.pointsOfClass, settings.getRandomSeed());
    for (List<PairQueue.Task> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
      for (PairQueue.Task task : batch) {
        m_classifiers[task.first][task.second] = new Machine(task);
      }
    }
  }

  private static Instances withIndicators(Instances header) {
    try {
      NominalToBinary filter = new NominalToBinary();
      filter.setInputFormat(header);
      return Filter.useFilter(header, filter);
    } catch (Exception refusal) {
      throw new IllegalStateException(refusal);
    }
  }

  private final class Machine extends BinarySMO {
    Machine(PairQueue.Task task) {
      if (task.rows.length == 0) {
        return;
      }
      Pair pair = member.pair(task.first, task.second).plain();
      m_b = pair.bias;
      if (m_fitCalibratorModels) {
        this.m_calibrator = member.calibrations[task.index].classifier;
      }
      if (m_KernelIsLinear) {
        setWeights((LinearPair) pair);
      } else {
        setSupports((KernelPair) pair, task.rows);
      }
    }

    private void setWeights(LinearPair pair) {
      m_data = filtered;
      m_sparseWeights = pair.weights();
      m_sparseIndices = Arrays.stream(pair.axes()).map(axis -> attributeOfAxis[axis]).toArray();
    }

    private void setSupports(KernelPair pair, int[] shuffledPoints) {
      double[] coefficientOfPoint = new double[member.supports.count];
      for (int n = 0; n < pair.supports.length; n++) {
        coefficientOfPoint[pair.supports[n]] = pair.coefficients[n];
      }
      int[] points = Arrays.stream(shuffledPoints).filter(p -> coefficientOfPoint[p] != 0).toArray();
      m_data = new Instances(filtered, points.length);
      m_alpha = new double[points.length];
      m_class = new double[points.length];
      m_supportVectors = new SMOset(points.length);
      for (int i = 0; i < points.length; i++) {
        m_alpha[i] = Math.abs(coefficientOfPoint[points[i]]);
        m_class[i] = Math.signum(coefficientOfPoint[points[i]]);
        m_supportVectors.insert(i);
        m_data.add(new DenseInstance(1, valuesOf(points[i])));
      }
    }

    private double[] valuesOf(int point) {
      double[] values = new double[filtered.numAttributes()];
      int[] axes = member.supports.axes[point];
      for (int i = 0; i < axes.length; i++) {
        values[attributeOfAxis[axes[i]]] = member.supports.values[point][i];
      }
      return values;
    }

    /** The pairs share their kernel values, so no pair has a count of its own. */
    @Override
    public String toString() {
      return super.toString().replaceFirst("evaluations: -1$", "evaluations: not counted");
    }
  }
}
