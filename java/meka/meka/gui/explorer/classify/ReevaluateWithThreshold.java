package meka.gui.explorer.classify;

import java.awt.event.ActionListener;
import meka.classifiers.multilabel.Evaluation;
import meka.core.MLUtils;
import meka.core.Result;
import meka.gui.core.ResultHistoryList;
import pywekaps.meka.TestSetRun;
import weka.core.Instances;
import weka.core.PluginManager;

/** Takes the place of MEKA's item, which cuts the scores at 0 and so turns every label on. */
public class ReevaluateWithThreshold extends ReevaluateModelOnTestset {
  private static final long serialVersionUID = 1L;

  static {
    PluginManager.addToDisabledList(ReevaluateModelOnTestset.class.getName());
  }

  @Override
  public ActionListener getActionListener(ResultHistoryList history, int index) {
    TestSetRun run = new TestSetRun(this, history, index);
    return run.listener(getName(), test -> reevaluate(run, test));
  }

  private static void reevaluate(TestSetRun run, Instances test) throws Exception {
    String name = run.classifier.getClass().getName();
    Result result = Evaluation.evaluateModel(run.classifier, test, run.threshold(), run.tab.getVOP());
    result.setInfo("Classifier", name);
    result.setInfo("Dataset", MLUtils.getDatasetName(test));
    Object[] model = {run.classifier, run.header};
    run.tab.addResultToHistory(result, model, name.replace("meka.classifiers.", ""));
  }
}
