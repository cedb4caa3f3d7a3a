package meka.classifiers.multilabel;

import pywekaps.meka.PruningMethod;
import weka.core.OptionMetadata;

/** Pruned Sets. */
public class PyPS extends PruningMethod {
  private static final long serialVersionUID = 1L;

  public PyPS() {
    super("ps");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyPS(), args);
  }

  @Override
  protected String description() {
    return "Pruned Sets: each frequent label set is a class, and rare sets are decomposed.";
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
