package meka.classifiers.multilabel;

import pywekaps.meka.Papers;
import pywekaps.meka.ScoringMethod;
import weka.core.OptionMetadata;
import weka.core.TechnicalInformation;

/** Random k-labelsets. */
public class PyRAkEL extends ScoringMethod {
  private static final long serialVersionUID = 1L;

  private static final String K_TIP =
      "Labels in each subset. 0, the default, is 3, or more if needed to cover all labels.";
  private static final String SAMPLING_TIP =
      "balanced, the default, draws the least-used labels first; random is the paper's.";
  private static final String MAX_K_TIP =
      "The largest k in tuning; 0, the default, is no limit.";

  public enum Sampling { balanced, random }

  public PyRAkEL() {
    super("rakel", "auto");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyRAkEL(), args);
  }

  @Override
  protected String description() {
    return "Random k-labelsets: label powerset models on subsets of the labels vote.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Papers.rakel();
  }

  @OptionMetadata(displayName = "k", description = K_TIP, displayOrder = 1,
      commandLineParamName = "k", commandLineParamSynopsis = "-k <number>")
  public void setK(int value) {
    set("k", value == 0 ? NONE : value);
  }

  public int getK() {
    return count("k", 0);
  }

  public String kTipText() {
    return K_TIP;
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

  @OptionMetadata(displayName = "sampling", description = SAMPLING_TIP, displayOrder = 6,
      commandLineParamName = "sampling", commandLineParamSynopsis = "-sampling <balanced|random>")
  public void setSampling(Sampling value) {
    set("sampling", value);
  }

  public Sampling getSampling() {
    return Sampling.valueOf(get("sampling", "balanced"));
  }

  public String samplingTipText() {
    return SAMPLING_TIP;
  }

  @OptionMetadata(displayName = "maxK", description = MAX_K_TIP, displayOrder = 7,
      commandLineParamName = "max-k", commandLineParamSynopsis = "-max-k <number>")
  public void setMaxK(int value) {
    set("max_k", value == 0 ? NONE : value);
  }

  public int getMaxK() {
    return count("max_k", 0);
  }

  public String maxKTipText() {
    return MAX_K_TIP;
  }
}
