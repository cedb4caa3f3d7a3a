package meka.classifiers.multilabel;

import pywekaps.meka.PythonMethod;

/** The combination method, or label powerset. */
public class PyCM extends PythonMethod {
  private static final long serialVersionUID = 1L;

  public PyCM() {
    super("cm");
  }

  public static void main(String[] args) {
    evaluation(new PyCM(), args);
  }

  @Override
  protected String description() {
    return "The combination method: each distinct label set is a class.";
  }
}
