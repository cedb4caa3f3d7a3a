package pywekaps.core.runtime;

/**
 * Keeps the short name SMO working beside FastSMO.
 *
 * <p>Weka resolves a name by making an object of each class whose name ends with it, in the order
 * of their full names, and refuses the name if more than one of them succeeds. This class is
 * therefore made just before FastSMO when SMO is sought, and never when FastSMO is. It notes that,
 * and both then decline.
 */
public final class SearchForSMO {
  private static final ThreadLocal<Boolean> UNDER_WAY = ThreadLocal.withInitial(() -> false);

  public SearchForSMO() {
    UNDER_WAY.set(true);
    throw new UnsupportedOperationException("This class only observes Weka's search.");
  }

  public static void declineIfUnderWay() {
    if (UNDER_WAY.get()) {
      UNDER_WAY.remove();
      throw new UnsupportedOperationException("The name SMO stands for SMO.");
    }
  }
}
