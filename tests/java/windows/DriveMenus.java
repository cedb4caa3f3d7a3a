import java.awt.Window;
import java.io.File;
import java.io.FileInputStream;
import java.util.List;
import javax.swing.JDialog;
import javax.swing.JList;
import javax.swing.JMenuItem;
import javax.swing.JPopupMenu;
import javax.swing.SwingUtilities;
import meka.gui.core.ResultHistoryList;
import meka.gui.dataviewer.DataViewerDialog;
import meka.gui.explorer.ClassifyTab;
import meka.gui.explorer.ClassifyTabOptions;
import pywekaps.meka.OpenExplorer;
import weka.core.Instance;

/**
 * Every item of the Explorer's two menus for a model. The folder, which is the argument, has the
 * rows of `meka gui` in "rows", and a test set in "last.arff".
 */
public final class DriveMenus {
  private static final String CPS = "meka.classifiers.multilabel.PyCPS";

  private DriveMenus() {}

  public static void main(String[] args) {
    Desktop.drive(
        args[0],
        () -> {
          System.setIn(new FileInputStream(new File(args[0], "rows")));
          OpenExplorer.main(new String[0]);
          Desktop.shoot("opened");
          Desktop.openTab("Classify");
          DriveExplorer.tab = Desktop.await(ClassifyTab.class, any -> true);
          run("mekas", "meka.classifiers.multilabel.BR -W weka.classifiers.bayes.NaiveBayes");
          reevaluate("mekas-again");
          setThreshold("0.3");
          run("set", CPS);
          setThreshold("auto");
          run("own", null);
          ResultHistoryList history = Desktop.await(ResultHistoryList.class, any -> true);
          Object[] earlier = (Object[]) history.getPayloadAt(2);
          System.out.println("shared " + (earlier[0] == ((Object[]) history.getPayloadAt(3))[0]));
          tryResultMenu();
          tryClassifyMenu();
        });
  }

  private static void run(String name, String commandLine) throws Exception {
    int before = results();
    if (commandLine != null) {
      DriveExplorer.set(commandLine);
    }
    Desktop.press("Start");
    reportNext(name, before);
  }

  private static void reevaluate(String name) throws Exception {
    int before = results();
    choose("Reevaluate model on test set");
    reportNext(name, before);
  }

  private static int results() throws Exception {
    return Desktop.await(JList.class, any -> true).getModel().getSize();
  }

  private static void reportNext(String name, int before) throws Exception {
    Desktop.await(JList.class, history -> history.getSelectedIndex() == before);
    Desktop.button("Start");
    Desktop.report(name, "Accuracy", "== Evaluation Info");
  }

  private static void setThreshold(String value) throws Exception {
    Desktop.press("...");
    ClassifyTabOptions options = Desktop.await(ClassifyTabOptions.class, any -> true);
    System.out.println("threshold " + options.getTOP());
    Desktop.shoot("options");
    SwingUtilities.invokeAndWait(() -> options.setTOP(value));
    Desktop.confirm("OK");
  }

  private static void tryResultMenu() throws Exception {
    DriveExplorer.openMenuOfLastResult();
    JPopupMenu menu = Desktop.await(JPopupMenu.class, any -> true);
    for (JMenuItem item : Desktop.onSwing(() -> Desktop.showing(JMenuItem.class, menu))) {
      System.out.println("item " + item.isEnabled() + " " + item.getText());
    }
    Desktop.shoot("menu");
    Desktop.press("Copy model setup");
    for (String curve : List.of("ROC", "Precision-Recall", "Macro-Averaged Curve", "Micro-Averaged Curve")) {
      choose("Show " + curve);
      close(curve);
    }
    choose("Save...");
    Desktop.pick("result.txt");
    choose("Export Predictions (CSV)");
    Desktop.pick("exported.csv");
    choose("Save model...");
    Desktop.pick("saved.model");
    predict("first");
    reevaluate("own-again");
  }

  private static void tryClassifyMenu() throws Exception {
    int before = results();
    fromClassifyMenu("Open model...");
    Desktop.pick("saved.model");
    Desktop.await(JList.class, history -> history.getModel().getSize() > before);
    fromClassifyMenu("Open test data...");
    Desktop.pick("last.arff");
    predict("opened");
    fromClassifyMenu("Edit test data...");
    Desktop.confirm("OK");
    predict("edited");
    reevaluate("opened-again");
  }

  private static void fromClassifyMenu(String item) throws Exception {
    Desktop.press("Classify");
    Desktop.press(item);
  }

  private static void choose(String item) throws Exception {
    DriveExplorer.openMenuOfLastResult();
    Desktop.press(item);
  }

  private static void predict(String name) throws Exception {
    choose("Predictions on test set");
    for (Instance row : Desktop.await(DataViewerDialog.class, any -> true).getInstances()) {
      StringBuilder labels = new StringBuilder(name);
      for (int label = 0; label < row.classIndex(); label++) {
        labels.append(" ").append(row.stringValue(label));
      }
      System.out.println(labels);
    }
    close("predictions-" + name);
  }

  private static void close(String screenshot) throws Exception {
    Window dialog = Desktop.await(JDialog.class, any -> true);
    Desktop.shoot(screenshot);
    SwingUtilities.invokeAndWait(dialog::dispose);
  }
}
