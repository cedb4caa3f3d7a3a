package pywekaps.core;

/** A fault that the user can mend. Its message is shown as it stands. */
public final class UserError extends Exception {
  private static final long serialVersionUID = 1L;

  public UserError(String message) {
    super(message);
  }
}
