package meka.gui.experimenter;

import meka.experiment.Experiment;
import pywekaps.meka.ExperimentThresholds;
import weka.core.PluginManager;

/** MEKA's Statistics tab. A tab is the only plugin that is told of each experiment. */
public class StatisticsOfOwnLabels extends Statistics {
  private static final long serialVersionUID = 1L;

  // MEKA loads every class of this package before it asks for the tabs.
  static {
    PluginManager.addToDisabledList(Statistics.class.getName());
  }

  private final transient ExperimentThresholds thresholds = new ExperimentThresholds(this::log);

  @Override
  public void setExperiment(Experiment experiment) {
    super.setExperiment(experiment);
    if (experiment != null) { // It keeps its listeners in sets, so they are added only once.
      experiment.addIterationNotificationListener(thresholds);
      experiment.addExecutionStageListener(thresholds);
    }
  }
}
