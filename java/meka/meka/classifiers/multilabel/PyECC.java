package meka.classifiers.multilabel;

import pywekaps.meka.Papers;
import pywekaps.meka.ScoringMethod;
import weka.core.OptionMetadata;
import weka.core.TechnicalInformation;

/** Ensembles of classifier chains. */
public class PyECC extends ScoringMethod {
  private static final long serialVersionUID = 1L;

  private static final String MAX_SAMPLES_TIP =
      "The share of the rows that each chain draws (default 0.67).";

  public PyECC() {
    super("ecc", "auto");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyECC(), args);
  }

  @Override
  protected String description() {
    return "Ensembles of classifier chains: chains in random orders, on random samples, vote.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Papers.chains();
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
    return Double.parseDouble(get("max_samples", "0.67"));
  }

  public String maxSamplesTipText() {
    return MAX_SAMPLES_TIP;
  }
}
