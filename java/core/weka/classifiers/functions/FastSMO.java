package weka.classifiers.functions;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import pywekaps.core.member.RowHolder;
import pywekaps.core.runtime.SearchForSMO;
import pywekaps.core.smo.SmoModel;
import weka.core.Instance;
import weka.core.Instances;

/** SMO on the fast engine. Saved models name this class, so it may not move. */
public class FastSMO extends SMO implements RowHolder {
  private static final long serialVersionUID = 1L;

  /** Null before training, and where stock SMO was trained in its place. */
  private transient SmoModel model;

  public FastSMO() {
    SearchForSMO.declineIfUnderWay();
  }

  public static void main(String[] args) {
    runClassifier(new FastSMO(), args);
  }

  @Override
  public String globalInfo() {
    return "SMO with the same options and the same answers, bit for bit, but sooner: the pairs of"
        + " classes share their dot products and are trained on all cores. Kernels other than"
        + " PolyKernel and RBFKernel run on SMO itself. It is part of pyweka_ps.\n\n"
        + super.globalInfo();
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    model = null;
    m_classifiers = null;
    m_classAttribute = null;
    model = SmoModel.train(this, data);
    if (model == null) {
      super.buildClassifier(data);
    } else {
      m_classAttribute = data.classAttribute();
    }
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    return model == null ? super.distributionForInstance(instance) : model.distribution(instance);
  }

  @Override
  public double classifyInstance(Instance instance) throws Exception {
    return model == null || model.isCalibrated()
        ? super.classifyInstance(instance)
        : model.winner(instance);
  }

  @Override
  public int[] obtainVotes(Instance instance) throws Exception {
    return model == null ? super.obtainVotes(instance) : model.votes(instance);
  }

  @Override
  public double[][][] sparseWeights() {
    return model == null ? super.sparseWeights() : model.asStock(this).sparseWeights();
  }

  @Override
  public int[][][] sparseIndices() {
    return model == null ? super.sparseIndices() : model.asStock(this).sparseIndices();
  }

  @Override
  public double[][] bias() {
    return model == null ? super.bias() : model.asStock(this).bias();
  }

  @Override
  public String[][][] attributeNames() {
    return model == null ? super.attributeNames() : model.asStock(this).attributeNames();
  }

  @Override
  public String toString() {
    return model == null ? super.toString() : model.asStock(this).toString();
  }

  @Override
  public boolean holdsRows() {
    return model != null && model.holdsRows();
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeBoolean(model != null);
    if (model != null) {
      model.write(out);
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    model = in.readBoolean() ? SmoModel.read(in) : null;
  }
}
