import java.io.File;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.OptionUtils;
import meka.experiment.DefaultExperiment;
import meka.experiment.datasetproviders.LocalDatasetProvider;
import meka.experiment.evaluationstatistics.EvaluationStatisticsHandler;
import meka.experiment.evaluators.Evaluator;

/** Sets up an experiment for the programs that run one. */
final class Experiments {
  private Experiments() {}

  static DefaultExperiment of(
      String[] commandLines, Evaluator evaluator, EvaluationStatisticsHandler results, File... files)
      throws Exception {
    MultiLabelClassifier[] classifiers = new MultiLabelClassifier[commandLines.length];
    for (int i = 0; i < classifiers.length; i++) {
      classifiers[i] = OptionUtils.fromCommandLine(MultiLabelClassifier.class, commandLines[i]);
    }
    LocalDatasetProvider data = new LocalDatasetProvider();
    data.setDatasets(files);
    DefaultExperiment experiment = new DefaultExperiment();
    experiment.setClassifiers(classifiers);
    experiment.setDatasetProvider(data);
    experiment.setEvaluator(evaluator);
    experiment.setStatisticsHandler(results);
    return experiment;
  }
}
