import java.io.File;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.OptionUtils;
import meka.experiment.DefaultExperiment;
import meka.experiment.datasetproviders.LocalDatasetProvider;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import meka.experiment.evaluationstatistics.InMemory;
import meka.experiment.evaluators.CrossValidation;

/** The Experimenter's engine, with folds in parallel. Arguments: data file, command lines. */
public final class RunExperiment {
  private RunExperiment() {}

  public static void main(String[] args) throws Exception {
    MultiLabelClassifier[] classifiers = new MultiLabelClassifier[args.length - 1];
    for (int i = 0; i < classifiers.length; i++) {
      classifiers[i] = OptionUtils.fromCommandLine(MultiLabelClassifier.class, args[i + 1]);
    }
    LocalDatasetProvider data = new LocalDatasetProvider();
    data.setDatasets(new File[] {new File(args[0])});
    CrossValidation folds = new CrossValidation();
    folds.setNumFolds(Integer.getInteger("folds", 3));
    folds.setNumThreads(3);
    DefaultExperiment experiment = new DefaultExperiment();
    experiment.addLogListener(event -> System.out.println(event.getMessage()));
    experiment.setClassifiers(classifiers);
    experiment.setDatasetProvider(data);
    experiment.setEvaluator(folds);
    experiment.setStatisticsHandler(new InMemory());
    for (String fault : new String[] {experiment.initialize(), experiment.run(), experiment.finish()}) {
      if (fault != null) {
        throw new IllegalStateException(fault);
      }
    }
    for (EvaluationStatistics fold : experiment.getStatistics()) {
      String name = fold.getClassifier().getClass().getSimpleName();
      System.out.println("fold " + name + " " + fold.get("Accuracy"));
    }
  }
}
