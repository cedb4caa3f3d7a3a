package pywekaps.meka;

import weka.core.OptionMetadata;

/** The options of the methods that prune label sets. */
public abstract class PruningMethod extends PythonMethod {
  private static final long serialVersionUID = 1L;

  private static final String P_TIP =
      "Label sets that occur more than p times are kept (default 1).";
  private static final String STRATEGY_TIP =
      "What replaces a pruned set: its top b frequent subsets (A, the default), or all "
          + "those with more than b labels (B).";
  private static final String B_TIP = "The strategy's parameter (default 2).";

  public enum Strategy { A, B }

  protected PruningMethod(String method) {
    super(method);
  }

  @OptionMetadata(displayName = "p", description = P_TIP, displayOrder = 1,
      commandLineParamName = "P", commandLineParamSynopsis = "-P <number>")
  public void setP(int value) {
    set("p", value);
  }

  public int getP() {
    return count("p", 1);
  }

  public String pTipText() {
    return P_TIP;
  }

  @OptionMetadata(displayName = "strategy", description = STRATEGY_TIP, displayOrder = 2,
      commandLineParamName = "strategy", commandLineParamSynopsis = "-strategy <A|B>")
  public void setStrategy(Strategy value) {
    set("strategy", value);
  }

  public Strategy getStrategy() {
    return Strategy.valueOf(get("strategy", "A"));
  }

  public String strategyTipText() {
    return STRATEGY_TIP;
  }

  @OptionMetadata(displayName = "b", description = B_TIP, displayOrder = 3,
      commandLineParamName = "N", commandLineParamSynopsis = "-N <number>")
  public void setB(int value) {
    set("b", value);
  }

  public int getB() {
    return count("b", 2);
  }

  public String bTipText() {
    return B_TIP;
  }
}
