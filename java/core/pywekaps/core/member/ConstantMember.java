package pywekaps.core.member;

import java.io.DataOutputStream;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;
import weka.classifiers.rules.ZeroR;

/** The member for a problem with one class, which most learners refuse. */
public final class ConstantMember implements Member, Member.Reader {
  public static final String ENGINE = "constant";

  @Override
  public int classCount() {
    return 1;
  }

  @Override
  public Reader reader(Table table) {
    return this;
  }

  @Override
  public int classify(int row) {
    return 0;
  }

  @Override
  public double[] distribution(int row) {
    return new double[] {1};
  }

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public Classifier asClassifier(Header header) throws Exception {
    ZeroR classifier = new ZeroR();
    classifier.setDoNotCheckCapabilities(true);
    classifier.buildClassifier(header.withClass(1));
    return classifier;
  }

  @Override
  public void write(DataOutputStream out) {}
}
