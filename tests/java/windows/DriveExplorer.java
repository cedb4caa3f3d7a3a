import java.awt.event.FocusEvent;
import java.awt.event.InputEvent;
import java.beans.PropertyEditor;
import java.lang.reflect.Field;
import java.util.List;
import javax.swing.AbstractButton;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.OptionUtils;
import meka.gui.explorer.ClassifyTab;
import meka.gui.explorer.Explorer;
import weka.gui.PropertyPanel;
import weka.gui.PropertySheetPanel;
import weka.gui.treevisualizer.TreeVisualizer;

/** MEKA's Explorer. Arguments: the folder for screenshots, and a data file. */
public final class DriveExplorer {
  static ClassifyTab tab;

  private DriveExplorer() {}

  public static void main(String[] args) {
    Desktop.drive(
        args[0],
        () -> {
          Explorer.main(new String[] {args[1]});
          Desktop.openTab("Classify");
          tab = Desktop.await(ClassifyTab.class, any -> true);
          runFastSmo();
          runCps();
          runEstimator();
          drawTrees();
          stop();
        });
  }

  private static void runFastSmo() throws Exception {
    PropertySheetPanel form = openForm("BR");
    Desktop.openChooser(Desktop.until(() -> Desktop.showing(AbstractButton.class, form).stream()
        .filter(button -> "Choose".equals(button.getText())).findFirst().orElse(null)));
    Desktop.choose("FastSMO");
    Desktop.confirm("OK");
    run("fast", "functions.FastSMO", "== Evaluation Info");
  }

  private static void runCps() throws Exception {
    Desktop.press("Choose");
    Desktop.choose("PyCPS");
    openForm("PyCPS");
    Desktop.confirm("OK");
    run("cps", "multilabel.PyCPS", "== Predictive");
    Desktop.report("cps-model", "multilabel.PyCPS", "== Model info");
  }

  private static void runEstimator() throws Exception {
    Desktop.press("Choose");
    Desktop.choose("PyEstimator");
    PropertySheetPanel form = openForm("PyEstimator");
    List<JTextComponent> fields = Desktop.onSwing(() -> Desktop.showing(JTextComponent.class, form));
    JTextComponent params =
        fields.stream().filter(field -> String.valueOf(field.getToolTipText()).contains("semicolons")).findFirst().get();
    SwingUtilities.invokeAndWait(
        () -> {
          params.setText("n_estimators=50; max_depth=8");
          // With no window manager the field never has the keyboard, and it commits on losing that.
          for (var listener : params.getFocusListeners()) {
            listener.focusLost(new FocusEvent(params, FocusEvent.FOCUS_LOST));
          }
        });
    Desktop.shoot("form-PyEstimator");
    Desktop.confirm("OK");
    run("estimator", "multilabel.PyEstimator", "== Model info");
  }

  private static void drawTrees() throws Exception {
    set("meka.classifiers.multilabel.PyEPS -I 2 -P 5 -W weka.classifiers.trees.J48 -- -M 20");
    run("trees", "multilabel.PyEPS", "== Model info");
    openMenuOfLastResult();
    Desktop.press("Save graph(s)...");
    Desktop.pick("tree.dot");
    openMenuOfLastResult();
    Desktop.press("Show graph(s)");
    TreeVisualizer tree = Desktop.await(TreeVisualizer.class, any -> true);
    SwingUtilities.invokeAndWait(tree::fitToScreen);
    Desktop.shoot("graph");
    System.out.println("drawn");
    SwingUtilities.invokeAndWait(() -> SwingUtilities.getWindowAncestor(tree).dispose());
  }

  private static void stop() throws Exception {
    set("meka.classifiers.multilabel.PyPS -W weka.classifiers.functions.MultilayerPerceptron -- -N 2000000000");
    Desktop.press("Start");
    Desktop.await(JLabel.class, label -> String.valueOf(label.getText()).contains("Train/test"));
    Thread.sleep(1000);
    Desktop.press("Stop");
    Desktop.until(() -> ProcessHandle.current().children().count() == 0 ? true : null);
    Desktop.await(JLabel.class, label -> String.valueOf(label.getText()).contains("Training was stopped"));
    System.out.println("stopped");
  }

  /** Prints the names of the form's fields. */
  private static PropertySheetPanel openForm(String name) throws Exception {
    Desktop.click(Desktop.until(() -> Desktop.showing(PropertyPanel.class, tab).get(0)));
    PropertySheetPanel form = Desktop.await(PropertySheetPanel.class, any -> true);
    for (JLabel label : Desktop.onSwing(() -> Desktop.showing(JLabel.class, form))) {
      System.out.println("form " + name + " " + label.getText());
    }
    Desktop.shoot("form-" + name);
    return form;
  }

  private static void run(String name, String mark, String top) throws Exception {
    Desktop.press("Start");
    Desktop.report(name, mark, top);
    Desktop.button("Start");
  }

  static void openMenuOfLastResult() throws Exception {
    JList<?> history = Desktop.await(JList.class, any -> true);
    int last = history.getModel().getSize() - 1;
    Desktop.click(history, history.getCellBounds(last, last), InputEvent.BUTTON3_DOWN_MASK);
  }

  /** As the editor's "Enter configuration" does. */
  static void set(String commandLine) throws Exception {
    Field field = ClassifyTab.class.getDeclaredField("m_GenericObjectEditor");
    field.setAccessible(true);
    PropertyEditor editor = (PropertyEditor) field.get(tab);
    Object classifier = OptionUtils.fromCommandLine(MultiLabelClassifier.class, commandLine);
    SwingUtilities.invokeAndWait(() -> editor.setValue(classifier));
  }
}
