package meka.gui.explorer.classify;

import java.awt.Dialog.ModalityType;
import java.awt.event.ActionListener;
import javax.swing.SwingUtilities;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multitarget.MultiTargetClassifier;
import meka.core.Result;
import meka.core.ThresholdUtils;
import meka.gui.core.GUIHelper;
import meka.gui.core.ResultHistoryList;
import meka.gui.dataviewer.DataViewerDialog;
import pywekaps.meka.TestSetRun;
import weka.core.Instances;
import weka.core.PluginManager;

/** Takes the place of MEKA's item, in which only a score of exactly 1 gives a label. */
public class PredictionsWithThreshold extends PredictionsOnTestset {
  private static final long serialVersionUID = 1L;

  static {
    PluginManager.addToDisabledList(PredictionsOnTestset.class.getName());
  }

  @Override
  public ActionListener getActionListener(ResultHistoryList history, int index) {
    TestSetRun run = new TestSetRun(this, history, index);
    if (run.classifier instanceof MultiTargetClassifier) { // It gives values, and not scores.
      return super.getActionListener(history, index);
    }
    return run.listener(getName(), test -> predict(run, test));
  }

  private static void predict(TestSetRun run, Instances test) throws Exception {
    Result result = Evaluation.testClassifier(run.classifier, test);
    double[] cuts = ThresholdUtils.thresholdStringToArray(run.threshold(), test.classIndex());
    for (int row = 0; row < test.size(); row++) {
      for (int label = 0; label < test.classIndex(); label++) {
        test.get(row).setValue(label, result.rowConfidence(row)[label] >= cuts[label] ? 1 : 0);
      }
    }
    SwingUtilities.invokeLater(() -> show(run, test));
  }

  private static void show(TestSetRun run, Instances predicted) {
    DataViewerDialog viewer =
        new DataViewerDialog(GUIHelper.getParentFrame(run.tab), ModalityType.MODELESS);
    viewer.setInstances(predicted);
    viewer.setDefaultCloseOperation(DataViewerDialog.DISPOSE_ON_CLOSE);
    viewer.setSize(run.tab.getSize());
    viewer.setLocationRelativeTo(run.tab);
    viewer.setVisible(true);
  }
}
