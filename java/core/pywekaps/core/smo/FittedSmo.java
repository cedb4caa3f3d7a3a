package pywekaps.core.smo;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.AbstractClassifier;
import weka.core.Instance;
import weka.core.Instances;

/** A fast member as a read-only Weka classifier, with the accessors that stock SMO has. */
@SuppressWarnings("serial") // Serialised as a Stored, never field by field.
public final class FittedSmo extends AbstractClassifier {
  private final SmoMember member;
  private final Header header;
  private final String[] classNames;

  FittedSmo(SmoMember member, Header header, String[] classNames) {
    this.member = member;
    this.header = header;
    this.classNames = classNames;
  }

  @Override
  public void buildClassifier(Instances data) {
    throw new UnsupportedOperationException("This member is read-only. Fit the estimator again.");
  }

  /** The instance's first attributes must be the model's features. */
  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    return reader(instance).distribution(0);
  }

  @Override
  public double classifyInstance(Instance instance) throws Exception {
    return reader(instance).classify(0);
  }

  public int[] obtainVotes(Instance instance) {
    return reader(instance).votes(0);
  }

  private SmoMember.PairwiseReader reader(Instance instance) {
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
          if (member.formula.isLinear()) {
            weights[first][second] = ((LinearPair) pair.plain()).weights();
          }
        });
    return weights;
  }

  public int[][][] sparseIndices() {
    int[] features = member.scaling.featureOfAxis();
    int[][][] indices = new int[member.classCount()][member.classCount()][];
    forEachPair(
        (first, second, pair) -> {
          if (member.formula.isLinear()) {
            int[] axes = ((LinearPair) pair.plain()).axes();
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
          text.append("\nClassifier for classes: ");
          text.append(classNames[first] + ", " + classNames[second] + "\n");
          if (member.formula.isLinear()) {
            LinearPair linear = (LinearPair) pair.plain();
            int[] axes = linear.axes();
            double[] weights = linear.weights();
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

  /** Weka copies a classifier by serialising it. */
  private Object writeReplace() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    member.write(out);
    header.write(out);
    Wire.writeTexts(out, classNames);
    return new Stored(bytes.toByteArray());
  }

  private static final class Stored implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    Stored(byte[] bytes) {
      this.bytes = bytes;
    }

    private Object readResolve() throws InvalidObjectException {
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
      try {
        SmoMember member = SmoMember.read(in, new JavaObjects("*"));
        return new FittedSmo(member, Header.read(in), Wire.readTexts(in));
      } catch (Exception fault) {
        throw new InvalidObjectException(fault.getMessage());
      }
    }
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
