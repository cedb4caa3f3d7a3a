import java.io.File;
import java.util.Arrays;
import javax.swing.SwingUtilities;
import meka.core.OptionUtils;
import meka.experiment.DefaultExperiment;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import meka.experiment.evaluationstatistics.KeyValuePairs;
import meka.experiment.evaluators.CrossValidation;
import meka.experiment.filehandlers.SerializedExperiment;
import meka.gui.experimenter.Experimenter;

/** MEKA's Experimenter. Arguments: the folder for screenshots, a data file, and command lines. */
public final class DriveExperimenter {
  private static final int FOLDS = 2;

  private DriveExperimenter() {}

  public static void main(String[] args) {
    Desktop.drive(
        args[0],
        () -> {
          File saved = new File(args[0], "experiment.ser");
          new SerializedExperiment().write(experiment(args), saved);
          Experimenter.main(new String[0]);
          Experimenter window = Desktop.await(Experimenter.class, any -> true);
          SwingUtilities.invokeAndWait(() -> window.open(saved, new SerializedExperiment()));
          Desktop.shoot("setup");
          Desktop.press("Execution");
          Desktop.press("Start");
          int expected = FOLDS * (args.length - 2);
          Desktop.until(() -> window.getCurrentExperiment().getStatistics().size() == expected ? true : null);
          Desktop.until(() -> window.getCurrentExperiment().isRunning() ? null : true);
          Desktop.openTab("Statistics");
          for (EvaluationStatistics fold : window.getCurrentExperiment().getStatistics()) {
            String name = fold.getClassifier().getClass().getSimpleName();
            System.out.println("fold " + name + " " + fold.get("AUROC (macro averaged)") + " " + fold.get("Accuracy"));
          }
          System.out.println("evaluator " + OptionUtils.toCommandLine(window.getCurrentExperiment().getEvaluator()));
        });
  }

  private static DefaultExperiment experiment(String[] args) throws Exception {
    CrossValidation folds = new CrossValidation();
    folds.setNumFolds(FOLDS);
    KeyValuePairs results = new KeyValuePairs();
    results.setFile(new File(args[0], "results.txt"));
    return Experiments.of(Arrays.copyOfRange(args, 2, args.length), folds, results, new File(args[1]));
  }
}
