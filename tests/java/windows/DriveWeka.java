import weka.gui.explorer.Explorer;

/** Plain Weka's Explorer. Arguments: the folder for screenshots, and a data file. */
public final class DriveWeka {
  private DriveWeka() {}

  public static void main(String[] args) {
    Desktop.drive(
        args[0],
        () -> {
          Explorer.main(new String[] {args[1]});
          Desktop.openTab("Classify");
          Desktop.press("Choose");
          Desktop.choose("FastSMO");
          Desktop.press("Start");
          Desktop.report("weka", "Confusion Matrix", "=== Run information");
        });
  }
}
