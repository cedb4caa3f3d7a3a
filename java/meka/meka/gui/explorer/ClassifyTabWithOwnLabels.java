package meka.gui.explorer;

import meka.core.MLUtils;
import meka.core.OptionUtils;
import pywekaps.meka.OwnLabels;
import pywekaps.meka.PythonMethod;
import weka.core.Instances;
import weka.core.PluginManager;

/** MEKA's Classify tab, whose threshold is by default the one that suits the classifier. */
public class ClassifyTabWithOwnLabels extends ClassifyTab {
  private static final long serialVersionUID = 1L;

  private static final String AUTO = "auto";

  // MEKA loads every class of this package before it asks for the tabs.
  static {
    PluginManager.addToDisabledList(ClassifyTab.class.getName());
  }

  /** What the options show. */
  private String chosen = AUTO;

  public String thresholdFor(Object classifier) {
    return chosen.strip().equalsIgnoreCase(AUTO) ? OwnLabels.defaultFor(classifier) : chosen;
  }

  @Override
  protected void startClassification() {
    // The history holds the editor's classifier, so a new run would replace an earlier model.
    if (getClassifier() instanceof PythonMethod) {
      m_GenericObjectEditor.setValue(OptionUtils.shallowCopy(getClassifier()));
    }
    m_TOP = thresholdFor(getClassifier());
    super.startClassification();
  }

  @Override
  protected void showOptions() {
    if (isRunning()) { // The run may not have read its threshold yet.
      showStatus("The options can be changed when this run has ended.");
      return;
    }
    m_TOP = chosen;
    super.showOptions();
    chosen = m_TOP;
  }

  /**
   * MEKA moves the labels of a test set with -C -n to the front on every use, and so would take
   * other columns for them the second time. Here they are moved once.
   */
  @Override
  public void setTestData(Instances test) {
    if (test != null && test.relationName().matches(".*:.*-[cC] +-\\d+.*")) {
      try {
        MLUtils.prepareData(test);
        test.setRelationName(test.relationName().replaceFirst("(?<=-[cC]) +-(?=\\d)", " "));
      } catch (Exception fault) {
        throw new IllegalArgumentException(fault.getMessage(), fault);
      }
    }
    super.setTestData(test);
  }
}
