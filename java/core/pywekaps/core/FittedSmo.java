package pywekaps.core;

import java.util.Arrays;
import java.util.Locale;
import weka.classifiers.AbstractClassifier;
import weka.core.Instance;
import weka.core.Instances;

/** A fast member as a read-only Weka classifier, with the accessors that stock SMO has. */
@SuppressWarnings("serial") // Saved as part of a model file, never on its own.
public final class FittedSmo extends AbstractClassifier {
  private final SmoMember member;
  private final Header header;

  FittedSmo(SmoMember member, Header header) {
    this.member = member;
    this.header = header;
  }

  @Override
  public void buildClassifier(Instances data) {
    throw new UnsupportedOperationException("This member is read-only. Fit the estimator again.");
  }

  /** The instance's first attributes must be the model's features. */
  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    return voter(instance).distribution(0);
  }

  @Override
  public double classifyInstance(Instance instance) throws Exception {
    return voter(instance).classify(0);
  }

  public int[] obtainVotes(Instance instance) {
    return voter(instance).votes(0);
  }

  private SmoMember.Voter voter(Instance instance) {
    double[] values = Arrays.copyOf(instance.toDoubleArray(), header.width());
    return member.reader(Table.ofRow(header, values));
  }

  public double[][] bias() {
    double[][] bias = new double[member.classCount()][member.classCount()];
    forEachPair((first, second, pair) -> bias[first][second] = pair.bias);
    return bias;
  }

  /** Null for each pair under a non-linear kernel, as in stock SMO. */
  public double[][][] sparseWeights() {
    double[][][] weights = new double[member.classCount()][member.classCount()][];
    forEachPair(
        (first, second, pair) -> {
          if (pair instanceof LinearPair) {
            weights[first][second] = ((LinearPair) pair).weights();
          }
        });
    return weights;
  }

  public int[][][] sparseIndices() {
    int[] features = member.scaling.featureOfAxis();
    int[][][] indices = new int[member.classCount()][member.classCount()][];
    forEachPair(
        (first, second, pair) -> {
          if (pair instanceof LinearPair) {
            int[] axes = ((LinearPair) pair).axes();
            indices[first][second] = Arrays.stream(axes).map(axis -> features[axis]).toArray();
          }
        });
    return indices;
  }

  @Override
  public String toString() {
    String[] names = member.scaling.featureNames(header);
    int[] features = member.scaling.featureOfAxis();
    StringBuilder text = new StringBuilder("SMO (fast engine), on scaled features\n");
    forEachPair(
        (first, second, pair) -> {
          text.append("\nClassifier for classes: " + first + ", " + second + "\n");
          if (pair instanceof LinearPair) {
            int[] axes = ((LinearPair) pair).axes();
            double[] weights = ((LinearPair) pair).weights();
            for (int rank = 0; rank < axes.length; rank++) {
              text.append(number(weights[rank]) + " * " + names[features[axes[rank]]] + "\n");
            }
          } else {
            text.append("  " + ((KernelPair) pair).supports.length + " support vectors\n");
          }
          text.append(number(-pair.bias) + "\n");
        });
    return text.toString();
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, "%+12.4f", value);
  }

  private interface Visitor {
    void visit(int first, int second, Pair pair);
  }

  private void forEachPair(Visitor visitor) {
    for (int first = 0; first < member.classCount(); first++) {
      for (int second = first + 1; second < member.classCount(); second++) {
        visitor.visit(first, second, member.pair(first, second));
      }
    }
  }
}
