package pywekaps.meka;

import java.awt.event.ActionListener;
import javax.swing.JOptionPane;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.MLUtils;
import meka.core.Result;
import meka.gui.core.ResultHistoryList;
import meka.gui.explorer.ClassifyTabWithOwnLabels;
import meka.gui.explorer.classify.AbstractClassifyResultHistoryPlugin;
import pywekaps.core.runtime.UserError;
import weka.core.Instances;

/** A model of the Explorer's history, with the test set that a menu item runs it on. */
public final class TestSetRun {
  public interface Work {
    void on(Instances test) throws Exception;
  }

  public final ClassifyTabWithOwnLabels tab;
  public final MultiLabelClassifier classifier;
  public final Instances header;
  private final Result earlier;

  public TestSetRun(AbstractClassifyResultHistoryPlugin item, ResultHistoryList history, int index) {
    tab = (ClassifyTabWithOwnLabels) item.getOwner();
    classifier = (MultiLabelClassifier) item.getClassifier(history, index);
    header = item.getHeader(history, index);
    earlier = history.getResultAt(index);
  }

  public String threshold() {
    return OwnLabels.forTrained(tab.thresholdFor(classifier), earlier);
  }

  /** Does the work on the tab's thread, and shows any fault in a dialog. */
  public ActionListener listener(String title, Work work) {
    return event -> tab.start(() -> run(title, work));
  }

  private void run(String title, Work work) {
    tab.startBusy(title + "...");
    try {
      work.on(testSet());
      tab.finishBusy();
    } catch (Exception fault) {
      tab.finishBusy(title + " failed: " + fault);
      JOptionPane.showMessageDialog(tab, "" + fault, title + " failed", JOptionPane.ERROR_MESSAGE);
    }
  }

  private Instances testSet() throws Exception {
    Instances test = new Instances(tab.getTestData());
    MLUtils.prepareData(test);
    // Our classifiers match the columns by name, and say themselves what is lacking.
    String difference = classifier instanceof PythonMethod ? null : header.equalHeadersMsg(test);
    if (difference != null) {
      throw new UserError("The test set differs from the model's training set: " + difference);
    }
    return test;
  }
}
