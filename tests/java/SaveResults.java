import java.io.File;
import java.util.Arrays;
import meka.experiment.DefaultExperiment;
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
    File[] files = new File(args[0]).listFiles((folder, name) -> name.endsWith(".arff"));
    Arrays.sort(files);
    CrossValidation folds = new CrossValidation();
    folds.setNumFolds(3);
    RepeatedRuns runs = new RepeatedRuns();
    runs.setEvaluator(folds);
    runs.setUpperRuns(2);
    KeyValuePairs pairs = new KeyValuePairs();
    pairs.setFile(new File(args[0], "results.txt"));
    DefaultExperiment experiment = Experiments.of(Arrays.copyOfRange(args, 1, args.length), runs, pairs, files);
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
