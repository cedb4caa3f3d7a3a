package pywekaps.core.filter;

import java.util.Arrays;
import pywekaps.core.learn.Learner;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.WekaPackages;
import pywekaps.core.table.Table;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.AttributeTransformer;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.SupervisedFilter;
import weka.filters.supervised.attribute.AttributeSelection;

/** A Weka filter that has not been trained, from its command line. */
public final class FilterCommand {
  private static final String[] PACKAGES = {
    "weka.filters.unsupervised.attribute.", "weka.filters.supervised.attribute.",
    "weka.filters.unsupervised.instance.", "weka.filters.supervised.instance.", "weka.filters."
  };

  private final Filter template;

  private FilterCommand(Filter template) {
    this.template = template;
  }

  public static FilterCommand parse(String commandLine) throws UserError {
    FilterCommand parsed;
    try {
      String[] words = Learner.withFullNames(commandLine, PACKAGES);
      if (words.length == 0) {
        throw new UserError("it is empty");
      }
      WekaPackages.load();
      String[] options = Arrays.copyOfRange(words, 1, words.length);
      parsed = new FilterCommand((Filter) Utils.forName(Filter.class, words[0], options));
    } catch (Exception fault) {
      throw new UserError(
          "The filter '" + commandLine + "' cannot be made: "
              + (fault instanceof NumberFormatException ? "not a number. " : "")
              + String.valueOf(fault.getMessage()).strip()
              + ". Give a Weka filter and its options, such as 'Discretize -B 4'.");
    }
    // The two filters between sparse and dense rows are the only ones there that keep the rows.
    if (parsed.commandLine().matches("(?s).*\\.instance\\.(?!(Non)?SparseTo).*")) {
      throw new UserError(
          "The filter '" + commandLine + "' changes the rows, and a step may change only columns."
              + " Put it in the learner: FilteredClassifier -F FILTER -W SMO.");
    }
    return parsed;
  }

  public String commandLine() {
    return Utils.toCommandLine(template).strip();
  }

  /** Whether it, or a filter inside it, learns from a class. */
  public boolean isSupervised() {
    return template instanceof SupervisedFilter || commandLine().contains("filters.supervised.");
  }

  public boolean usesWeights() {
    return template instanceof WeightedInstancesHandler;
  }

  /** With no class if {@code classes} is null. A negative class is missing. */
  public Job<Training> train(Table table, int[] classes, int classCount) {
    return new Job<>(
        () -> {
          Training training = new Training(table, classes == null ? 0 : classCount);
          training.add(Filter.makeCopy(template), classes, "");
          return training;
        });
  }

  /** Each label is the class in turn. {@code combine} is max, mean or min. */
  public Job<Training> trainByLabel(Table table, int[][] labels, String[] names, String combine) {
    return new Job<>(
        () -> {
          if (scoresColumns()) {
            LabelScores scores = new LabelScores((AttributeSelection) template, combine);
            for (int[] label : labels) {
              scores.add(Training.rows(table, label, 2));
            }
            Training training = new Training(table, 0);
            training.add(scores.selection(Training.rows(table, labels[0], 2)), null, "");
            return training;
          }
          Training training = new Training(table, 2);
          for (int label = 0; label < labels.length; label++) {
            training.add(Filter.makeCopy(template), labels[label], names[label]);
          }
          return training;
        });
  }

  private boolean scoresColumns() {
    Object evaluator =
        template instanceof AttributeSelection ? ((AttributeSelection) template).getEvaluator() : null;
    return evaluator instanceof AttributeEvaluator && !(evaluator instanceof AttributeTransformer);
  }
}
