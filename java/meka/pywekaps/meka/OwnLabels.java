package pywekaps.meka;

import meka.core.Result;

/** Which threshold MEKA is given, so that our classifiers are measured on their own labels. */
public final class OwnLabels {
  /** MEKA's default. It calibrates a threshold on the test scores. */
  public static final String PCUT1 = "PCut1";

  /** Ranked scores and decisions are above this just for the model's own labels. */
  public static final String THRESHOLD = "0.5";

  private OwnLabels() {}

  /** The threshold for a user who has set none. */
  public static String defaultFor(Object classifier) {
    boolean decides =
        classifier instanceof PythonMethod
            && ((PythonMethod) classifier).getOutput() != PythonMethod.Output.scores;
    return decides ? THRESHOLD : PCUT1;
  }

  /**
   * The threshold for a model that is trained already. PCut needs the training labels, which a
   * model lacks, and those of the test set would be a leak. So its earlier threshold serves.
   */
  public static String forTrained(String threshold, Result earlier) {
    if (!threshold.matches("PCut[1L]|[cC]")) {
      return threshold;
    }
    String used = earlier.getInfo("Threshold");
    return used == null ? THRESHOLD : used;
  }
}
