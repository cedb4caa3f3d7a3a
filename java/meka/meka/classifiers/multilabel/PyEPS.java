package meka.classifiers.multilabel;

import pywekaps.meka.PruningMethod;
import weka.core.OptionMetadata;

/** Ensembles of Pruned Sets. */
public class PyEPS extends PruningMethod {
  private static final long serialVersionUID = 1L;

  private static final String MAX_SAMPLES_TIP =
      "The share of the rows that each member draws (default 0.632).";

  public PyEPS() {
    super("eps");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyEPS(), args);
  }

  @Override
  protected String description() {
    return "Ensembles of Pruned Sets: PS models on random samples of the rows vote.";
  }

  @OptionMetadata(displayName = "numMembers", description = NUM_MEMBERS_TIP, displayOrder = 5,
      commandLineParamName = "I", commandLineParamSynopsis = "-I <number>")
  public void setNumMembers(int value) {
    set("n_estimators", value);
  }

  public int getNumMembers() {
    return count("n_estimators", 10);
  }

  public String numMembersTipText() {
    return NUM_MEMBERS_TIP;
  }

  @OptionMetadata(displayName = "maxSamples", description = MAX_SAMPLES_TIP, displayOrder = 6,
      commandLineParamName = "max-samples", commandLineParamSynopsis = "-max-samples <share>")
  public void setMaxSamples(double value) {
    set("max_samples", value);
  }

  public double getMaxSamples() {
    return Double.parseDouble(get("max_samples", "0.632"));
  }

  public String maxSamplesTipText() {
    return MAX_SAMPLES_TIP;
  }

  @OptionMetadata(displayName = "voteThreshold", description = VOTE_THRESHOLD_TIP,
      displayOrder = 10,
      commandLineParamName = "vote-threshold", commandLineParamSynopsis = "-vote-threshold <value>")
  public void setVoteThreshold(String value) {
    set("threshold", value);
  }

  public String getVoteThreshold() {
    return get("threshold", "auto");
  }

  public String voteThresholdTipText() {
    return VOTE_THRESHOLD_TIP;
  }
}
