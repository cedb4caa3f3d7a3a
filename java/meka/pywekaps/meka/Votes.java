package pywekaps.meka;

import meka.classifiers.multilabel.FW;
import meka.classifiers.multilabel.RAkEL;
import meka.classifiers.multilabel.meta.DeepML;
import meka.classifiers.multilabel.meta.EM;
import meka.classifiers.multilabel.meta.FilteredClassifier;
import meka.classifiers.multilabel.meta.MetaProblemTransformationMethod;
import meka.classifiers.multilabel.meta.MultiSearch;
import meka.classifiers.multilabel.meta.RandomSubspaceML;
import meka.classifiers.multilabel.neurofuzzy.ARAMNetworkClass;
import weka.classifiers.SingleClassifierEnhancer;

/** Some of MEKA's classifiers score a label by its count of votes, and not by their share. */
final class Votes {
  private Votes() {}

  /** The highest score that a trained classifier can give. It may be infinite. */
  static double most(Object classifier, int labelCount) {
    if (classifier instanceof ARAMNetworkClass) {
      return Double.POSITIVE_INFINITY; // A neuron counts the rows that it has learned.
    }
    if (classifier instanceof RAkEL) {
      return ((RAkEL) classifier).getM();
    }
    if (classifier instanceof FW) {
      return Math.max(1, labelCount - 1);
    }
    if (classifier instanceof MultiSearch) {
      return most(((MultiSearch) classifier).getBestClassifier(), labelCount);
    }
    if (classifier instanceof RandomSubspaceML) {
      RandomSubspaceML ensemble = (RandomSubspaceML) classifier;
      return ensemble.getNumIterations() * most(ensemble.getClassifier(), labelCount);
    }
    boolean keepsScale =
        classifier instanceof MetaProblemTransformationMethod
            || classifier instanceof FilteredClassifier
            || classifier instanceof EM
            || classifier instanceof DeepML;
    return keepsScale
        ? most(((SingleClassifierEnhancer) classifier).getClassifier(), labelCount)
        : 1;
  }
}
