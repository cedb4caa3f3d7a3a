package meka.classifiers.multilabel;

import pywekaps.meka.PruningMethod;

/** Pruned Sets. */
public class PyPS extends PruningMethod {
  private static final long serialVersionUID = 1L;

  public PyPS() {
    super("ps");
  }

  public static void main(String[] args) {
    evaluation(new PyPS(), args);
  }

  @Override
  protected String description() {
    return "Pruned Sets: each frequent label set is a class, and rare sets are decomposed.";
  }
}
