package pywekaps.core.runtime;

/** A fault that the user can mend. Its message is shown as it stands. */
public final class UserError extends Exception {
  private static final long serialVersionUID = 1L;

  public UserError(String message) {
    super(message, null, false, false);
  }

  /** MEKA shows this, so it is the message alone. */
  @Override
  public String toString() {
    return getMessage();
  }
}
