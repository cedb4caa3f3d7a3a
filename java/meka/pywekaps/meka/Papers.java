package pywekaps.meka;

import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.TechnicalInformation.Type;

/** The papers that the classifiers cite. */
public final class Papers {
  private Papers() {}

  public static TechnicalInformation prunedSets() {
    return paper(
        "Jesse Read and Bernhard Pfahringer and Geoff Holmes",
        "Multi-label Classification Using Ensembles of Pruned Sets",
        "Eighth IEEE International Conference on Data Mining",
        "2008");
  }

  public static TechnicalInformation labelClustering() {
    return paper(
        "Pranav Gupta and Ashish Anand",
        "Multi Label Classification using Label Clustering",
        "1st Indian Workshop on Machine Learning",
        "2013");
  }

  public static TechnicalInformation rakel() {
    return paper(
        "Grigorios Tsoumakas and Ioannis Vlahavas",
        "Random k-Labelsets: An Ensemble Method for Multilabel Classification",
        "Machine Learning: ECML 2007",
        "2007");
  }

  public static TechnicalInformation chains() {
    return paper(
        "Jesse Read and Bernhard Pfahringer and Geoff Holmes and Eibe Frank",
        "Classifier Chains for Multi-label Classification",
        "20th European Conference on Machine Learning",
        "2009");
  }

  private static TechnicalInformation paper(
      String authors, String title, String book, String year) {
    TechnicalInformation paper = new TechnicalInformation(Type.INPROCEEDINGS);
    paper.setValue(Field.AUTHOR, authors);
    paper.setValue(Field.TITLE, title);
    paper.setValue(Field.BOOKTITLE, book);
    paper.setValue(Field.YEAR, year);
    return paper;
  }
}
