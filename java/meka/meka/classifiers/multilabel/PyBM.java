package meka.classifiers.multilabel;

import pywekaps.meka.ScoringMethod;

/** The binary method, or binary relevance. */
public class PyBM extends ScoringMethod {
  private static final long serialVersionUID = 1L;

  public PyBM() {
    super("bm", "0.5");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyBM(), args);
  }

  @Override
  protected String description() {
    return "The binary method: one classifier for each label.";
  }
}
