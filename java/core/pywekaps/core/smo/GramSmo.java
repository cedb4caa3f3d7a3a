package pywekaps.core.smo;

import java.util.List;
import pywekaps.core.member.Problem;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.Parallel;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.Kernel;
import weka.core.Instance;

/**
 * Weka's optimiser over a whole table of kernel values, which all pairs share. It gives the
 * multipliers, and Python builds its own member from them.
 */
public final class GramSmo {
  /** Stock SMO's default, for its shuffles. */
  private static final int SEED = 1;

  private final float[][] gram;
  private final double[] weights;

  /** Both have an entry for each training row. */
  public GramSmo(float[][] gram, double[] weights) {
    this.gram = gram;
    this.weights = weights;
  }

  /**
   * A matrix by rows with a column for each class. It has a row for each example, with its
   * multiplier against each other class. Then, for each class, a row with the bias in its favour
   * against each other.
   */
  public Job<double[]> train(Problem problem, double c, double tolerance) {
    return new Job<>(() -> new Optimiser(c, tolerance).train(problem));
  }

  @SuppressWarnings("serial") // Never serialised.
  private final class Optimiser extends SMO {
    private final PairData data = new PairData();
    private final Machine machine = new Machine();
    private final Kernel table = new SharedKernels.Tabled(gram, data);

    Optimiser(double c, double tolerance) {
      m_C = c;
      m_tol = tolerance;
      m_checksTurnedOff = true;
    }

    double[] train(Problem problem) throws Exception {
      int classes = problem.classCount;
      double[] answer = new double[Math.multiplyExact(problem.rows.length + classes, classes)];
      PairQueue queue = new PairQueue(problem.rowsByClass(), SEED);
      double[] weightOf = new double[problem.rows.length];
      for (int i = 0; i < weightOf.length; i++) {
        weightOf[i] = weights[problem.rows[i]];
      }
      for (List<PairQueue.Task> batch = queue.take(); !batch.isEmpty(); batch = queue.take()) {
        for (PairQueue.Task task : batch) {
          data.select(problem.rows, weightOf, problem, task.rows, task.first);
          machine.optimise(problem, task, answer);
        }
      }
      return answer;
    }

    private final class Machine extends BinarySMO {
      /** Each example's output before the bias, kept up step by step and not summed anew. */
      private double[] outputs;

      void optimise(Problem problem, PairQueue.Task task, double[] answer) throws Exception {
        outputs = new double[task.rows.length];
        setKernel(table);
        buildClassifier(data, 0, 1, false, -1, SEED);
        int width = problem.classCount;
        for (int i = 0; i < task.rows.length; i++) {
          int opponent = task.first + task.second - problem.classes[task.rows[i]];
          answer[task.rows[i] * width + opponent] = m_alpha[i];
        }
        answer[(problem.rows.length + task.first) * width + task.second] = m_b;
        answer[(problem.rows.length + task.second) * width + task.first] = -m_b;
      }

      @Override
      public double SVMOutput(int index, Instance example) {
        return outputs[index] - m_b;
      }

      @Override
      protected boolean takeStep(int i1, int i2, double error2) throws Exception {
        Parallel.stopIfCancelled();
        double before1 = m_alpha[i1];
        double before2 = m_alpha[i2];
        if (!super.takeStep(i1, i2, error2)) {
          return false;
        }
        double change1 = m_class[i1] * (m_alpha[i1] - before1);
        double change2 = m_class[i2] * (m_alpha[i2] - before2);
        int[] points = data.points;
        float[] row1 = gram[points[i1]];
        float[] row2 = gram[points[i2]];
        for (int i = 0; i < points.length; i++) {
          outputs[i] += change1 * row1[points[i]] + change2 * row2[points[i]];
        }
        return true;
      }
    }
  }
}
