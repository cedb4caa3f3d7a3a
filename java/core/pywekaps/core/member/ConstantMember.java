package pywekaps.core.member;

import java.io.DataOutputStream;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;
import weka.classifiers.rules.ZeroR;
import weka.core.Instances;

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
  public Classifier asClassifier(Header header, String[] classNames) throws Exception {
    ZeroR classifier = new ZeroR();
    classifier.setDoNotCheckCapabilities(true);
    Instances empty = header.withClass(1);
    empty.renameAttributeValue(empty.classIndex(), 0, classNames[0]);
    classifier.buildClassifier(empty);
    return classifier;
  }

  @Override
  public void write(DataOutputStream out) {}
}
