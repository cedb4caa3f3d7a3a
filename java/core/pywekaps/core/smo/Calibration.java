package pywekaps.core.smo;

import java.util.ArrayList;
import java.util.List;
import pywekaps.core.table.Header;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** The classifier that SMO's -M fits to one pair's outputs. */
final class Calibration {
  private static final Instances HEADER =
      new Instances(
          "data",
          new ArrayList<>(List.of(new Attribute("pred"), Header.numberedClass("class", 2))),
          0);

  static {
    HEADER.setClassIndex(1);
  }

  final Classifier classifier;

  /** The total weight of the pair's rows. */
  final double weight;

  Calibration(Classifier classifier, double weight) {
    this.classifier = classifier;
    this.weight = weight;
  }

  synchronized double[] probabilities(double output) throws Exception {
    Instance instance = new DenseInstance(1, new double[] {output, Utils.missingValue()});
    instance.setDataset(HEADER);
    return classifier.distributionForInstance(instance);
  }
}
