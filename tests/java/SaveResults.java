import java.io.File;
import java.util.Arrays;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.OptionUtils;
import meka.experiment.DefaultExperiment;
import meka.experiment.datasetproviders.LocalDatasetProvider;
import meka.experiment.evaluationstatistics.KeyValuePairs;
import meka.experiment.evaluationstatistics.Serialized;
import meka.experiment.evaluators.CrossValidation;
import meka.experiment.evaluators.RepeatedRuns;
import meka.experiment.filehandlers.SerializedExperiment;
import meka.experiment.statisticsexporters.TabSeparated;

/** Runs 2x3 folds on a folder's ARFF files, and saves them in each of MEKA's ways. Arguments: the folder, command lines. */
public final class SaveResults {
  private SaveResults() {}

  public static void main(String[] args) throws Exception {
    MultiLabelClassifier[] classifiers = new MultiLabelClassifier[args.length - 1];
    for (int i = 0; i < classifiers.length; i++) {
      classifiers[i] = OptionUtils.fromCommandLine(MultiLabelClassifier.class, args[i + 1]);
    }
    File[] files = new File(args[0]).listFiles((folder, name) -> name.endsWith(".arff"));
    Arrays.sort(files);
    LocalDatasetProvider data = new LocalDatasetProvider();
    data.setDatasets(files);
    CrossValidation folds = new CrossValidation();
    folds.setNumFolds(3);
    RepeatedRuns runs = new RepeatedRuns();
    runs.setEvaluator(folds);
    runs.setUpperRuns(2);
    KeyValuePairs pairs = new KeyValuePairs();
    pairs.setFile(new File(args[0], "results.txt"));
    DefaultExperiment experiment = new DefaultExperiment();
    experiment.setClassifiers(classifiers);
    experiment.setDatasetProvider(data);
    experiment.setEvaluator(runs);
    experiment.setStatisticsHandler(pairs);
    new SerializedExperiment().write(experiment, new File(args[0], "experiment.ser"));
    experiment.initialize();
    experiment.run();
    experiment.finish();
    Serialized serialized = new Serialized();
    serialized.setFile(new File(args[0], "results.ser"));
    serialized.write(experiment.getStatistics());
    TabSeparated export = new TabSeparated();
    export.setFile(new File(args[0], "results.tsv"));
    export.export(experiment.getStatistics());
  }
}
