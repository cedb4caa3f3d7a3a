package meka.classifiers.multilabel;

import pywekaps.meka.ScoringMethod;

/** The ranking method. */
public class PyRM extends ScoringMethod {
  private static final long serialVersionUID = 1L;

  public PyRM() {
    super("rm", "auto");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyRM(), args);
  }

  @Override
  protected String description() {
    return "The ranking method: each label is a class, and the best ones are predicted.";
  }
}
