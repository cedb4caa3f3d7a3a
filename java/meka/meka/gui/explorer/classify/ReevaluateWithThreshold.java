package meka.gui.explorer.classify;

import java.awt.event.ActionListener;
import javax.swing.JOptionPane;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.MLUtils;
import meka.core.Result;
import meka.gui.core.ResultHistoryList;
import meka.gui.explorer.ClassifyTab;
import pywekaps.core.runtime.UserError;
import pywekaps.meka.PythonMethod;
import weka.core.Instances;

/** MEKA's own item for this cuts the scores at 0, which turns every label on. */
public class ReevaluateWithThreshold extends AbstractClassifyResultHistoryPlugin {
  private static final long serialVersionUID = 1L;

  @Override
  public String getGroup() {
    return "Evaluation";
  }

  @Override
  public String getName() {
    return "Reevaluate model on test set, with its threshold";
  }

  @Override
  public boolean handles(ResultHistoryList history, int index) {
    return getClassifier(history, index) != null && tab().getTestData() != null;
  }

  @Override
  public ActionListener getActionListener(ResultHistoryList history, int index) {
    MultiLabelClassifier classifier = (MultiLabelClassifier) getClassifier(history, index);
    Instances header = getHeader(history, index);
    Result earlier = history.getResultAt(index);
    ClassifyTab tab = tab();
    return event -> tab.start(() -> reevaluate(tab, classifier, header, earlier));
  }

  private ClassifyTab tab() {
    return (ClassifyTab) getOwner();
  }

  private static void reevaluate(
      ClassifyTab tab, MultiLabelClassifier classifier, Instances header, Result earlier) {
    tab.startBusy("Reevaluating...");
    try {
      MLUtils.prepareData(tab.getTestData());
      Instances test = new Instances(tab.getTestData());
      // Our classifiers match the columns by name, and say themselves what is lacking.
      String difference = classifier instanceof PythonMethod ? null : header.equalHeadersMsg(test);
      if (difference != null) {
        throw new UserError("The test set differs from the model's training set: " + difference);
      }
      String threshold = threshold(classifier, tab.getTOP(), earlier);
      Result result = Evaluation.evaluateModel(classifier, test, threshold, tab.getVOP());
      result.setInfo("Classifier", classifier.getClass().getName());
      result.setInfo("Dataset", MLUtils.getDatasetName(test));
      String name = classifier.getClass().getName().replace("meka.classifiers.", "");
      tab.addResultToHistory(result, new Object[] {classifier, header}, name);
      tab.finishBusy();
    } catch (Exception fault) {
      tab.finishBusy("Reevaluation failed: " + fault);
      JOptionPane.showMessageDialog(tab, "" + fault, "Reevaluation failed", JOptionPane.ERROR_MESSAGE);
    }
  }

  /** PCut needs the training labels, which a model lacks. Those of the test set would be a leak. */
  private static String threshold(MultiLabelClassifier classifier, String option, Result earlier) {
    if (!option.matches("PCut[1L]|[cC]")) {
      return option;
    }
    if (classifier instanceof PythonMethod
        && ((PythonMethod) classifier).getOutput() != PythonMethod.Output.scores) {
      return "0.5";
    }
    String used = earlier.getInfo("Threshold");
    return used == null || used.equals("0.0") ? "0.5" : used;
  }
}
