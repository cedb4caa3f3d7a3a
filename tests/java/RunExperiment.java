import java.io.File;
import java.util.Arrays;
import meka.experiment.DefaultExperiment;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import meka.experiment.evaluationstatistics.InMemory;
import meka.experiment.evaluators.CrossValidation;

/** The Experimenter's engine, with folds in parallel. Arguments: data file, command lines. */
public final class RunExperiment {
  private RunExperiment() {}

  public static void main(String[] args) throws Exception {
    CrossValidation folds = new CrossValidation();
    folds.setNumFolds(Integer.getInteger("folds", 3));
    folds.setNumThreads(3);
    String[] commandLines = Arrays.copyOfRange(args, 1, args.length);
    DefaultExperiment experiment = Experiments.of(commandLines, folds, new InMemory(), new File(args[0]));
    experiment.addLogListener(event -> System.out.println(event.getMessage()));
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
