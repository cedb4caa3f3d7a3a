package meka.classifiers.multilabel;

import pywekaps.meka.PythonMethod;
import weka.core.OptionMetadata;

/** The combination method, or label powerset. */
public class PyCM extends PythonMethod {
  private static final long serialVersionUID = 1L;

  public PyCM() {
    super("cm");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyCM(), args);
  }

  @Override
  protected String description() {
    return "The combination method: each distinct label set is a class.";
  }

  @OptionMetadata(displayName = "scoresFrom", description = SCORES_FROM_TIP, displayOrder = 10,
      commandLineParamName = "scores-from",
      commandLineParamSynopsis = "-scores-from <winner|distribution>")
  public void setScoresFrom(ScoresFrom value) {
    set("scores_from", value);
  }

  public ScoresFrom getScoresFrom() {
    return ScoresFrom.valueOf(get("scores_from", "winner"));
  }

  public String scoresFromTipText() {
    return SCORES_FROM_TIP;
  }
}
