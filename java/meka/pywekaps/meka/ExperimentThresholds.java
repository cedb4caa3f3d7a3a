package pywekaps.meka;

import java.util.function.Consumer;
import meka.experiment.evaluators.AbstractMetaEvaluator;
import meka.experiment.evaluators.CrossValidation;
import meka.experiment.evaluators.Evaluator;
import meka.experiment.evaluators.PercentageSplit;
import meka.experiment.events.ExecutionStageEvent;
import meka.experiment.events.ExecutionStageListener;
import meka.experiment.events.IterationNotificationEvent;
import meka.experiment.events.IterationNotificationListener;

/**
 * While one of our classifiers runs, an evaluator that has MEKA's default threshold has ours. So an
 * experiment is saved with MEKA's own evaluators, and MEKA's classifiers keep their figures.
 */
public final class ExperimentThresholds
    implements IterationNotificationListener, ExecutionStageListener {
  private final Consumer<String> log;

  /** Sets the threshold of the evaluator that has ours now, if one has. */
  private Consumer<String> changed;

  public ExperimentThresholds(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void nextIteration(IterationNotificationEvent event) {
    restore();
    if (OwnLabels.defaultFor(event.getClassifier()).equals(OwnLabels.THRESHOLD)) {
      changed = setterOfDefault(event.getExperiment().getEvaluator());
    }
    if (changed != null) {
      changed.accept(OwnLabels.THRESHOLD);
      log.accept(event.getClassifier().getClass().getSimpleName() + " is measured on its own labels.");
    }
  }

  /** Stopping comes from another thread, while a fold may still be about to read its threshold. */
  @Override
  public void experimentStage(ExecutionStageEvent event) {
    if (event.getStage() != ExecutionStageEvent.Stage.STOPPING) {
      restore();
    }
  }

  private void restore() {
    if (changed != null) {
      changed.accept(OwnLabels.PCUT1);
      changed = null;
    }
  }

  /** Null if the user has set a threshold. */
  private static Consumer<String> setterOfDefault(Evaluator evaluator) {
    if (evaluator instanceof AbstractMetaEvaluator) {
      return setterOfDefault(((AbstractMetaEvaluator) evaluator).getEvaluator());
    }
    if (evaluator instanceof CrossValidation) {
      CrossValidation folds = (CrossValidation) evaluator;
      return folds.getThreshold().equals(OwnLabels.PCUT1) ? folds::setThreshold : null;
    }
    if (evaluator instanceof PercentageSplit) {
      PercentageSplit split = (PercentageSplit) evaluator;
      return split.getThreshold().equals(OwnLabels.PCUT1) ? split::setThreshold : null;
    }
    return null;
  }
}
