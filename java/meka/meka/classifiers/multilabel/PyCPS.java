package meka.classifiers.multilabel;

import pywekaps.meka.PythonMethod;
import weka.core.OptionMetadata;

/** Calibrated Pruned Sets. */
public class PyCPS extends PythonMethod {
  private static final long serialVersionUID = 1L;

  private static final String OBJECTIVE_TIP =
      "The measure that predictions aim at. The default, accuracy, is the Jaccard index.";

  public enum Objective { accuracy, exact_match, f1_example, f1_micro, f1_macro, hamming_loss }

  public PyCPS() {
    super("cps");
  }

  public static void main(String[] args) {
    evaluation(new PyCPS(), args);
  }

  @Override
  protected String description() {
    return "Calibrated Pruned Sets: a probability for every label set, and the set with the best "
        + "expected score. It needs no setting, takes text, and brings its own classifiers. It is "
        + "pyweka_ps's own method, which builds on Pruned Sets.";
  }

  @Override
  protected boolean takesClassifier() {
    return false;
  }

  @OptionMetadata(displayName = "objective", description = OBJECTIVE_TIP, displayOrder = 1,
      commandLineParamName = "objective", commandLineParamSynopsis =
          "-objective <accuracy|exact_match|f1_example|f1_micro|f1_macro|hamming_loss>")
  public void setObjective(Objective value) {
    set("objective", value);
  }

  public Objective getObjective() {
    return Objective.valueOf(get("objective", "accuracy"));
  }

  public String objectiveTipText() {
    return OBJECTIVE_TIP;
  }
}
