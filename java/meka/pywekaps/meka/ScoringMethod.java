package pywekaps.meka;

import weka.core.OptionMetadata;

/** The option of the methods that put a threshold on scores. */
public abstract class ScoringMethod extends PythonMethod {
  private static final long serialVersionUID = 1L;

  private final String defaultThreshold;

  protected ScoringMethod(String method, String defaultThreshold) {
    super(method);
    this.defaultThreshold = defaultThreshold;
  }

  @OptionMetadata(displayName = "voteThreshold", description = VOTE_THRESHOLD_TIP,
      displayOrder = 10,
      commandLineParamName = "vote-threshold", commandLineParamSynopsis = "-vote-threshold <value>")
  public void setVoteThreshold(String value) {
    set("threshold", value);
  }

  public String getVoteThreshold() {
    return get("threshold", defaultThreshold);
  }

  public String voteThresholdTipText() {
    return VOTE_THRESHOLD_TIP;
  }
}
