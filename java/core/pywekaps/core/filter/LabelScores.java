package pywekaps.core.filter;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.supervised.attribute.AttributeSelection;
import weka.filters.unsupervised.attribute.Reorder;

/** Scores each column for each label, and ranks it by the maximum, mean or minimum, as Mulan does. */
@SuppressWarnings("serial") // Only the selection that it leads to is kept.
final class LabelScores extends ASEvaluation implements AttributeEvaluator {
  private final AttributeSelection template;
  private final String combine;
  private final List<double[]> byLabel = new ArrayList<>();

  LabelScores(AttributeSelection template, String combine) {
    this.template = template;
    this.combine = combine;
  }

  /** The rows with one label as their class, which comes last. */
  void add(Instances rows) throws Exception {
    rows.deleteWithMissingClass();
    ASEvaluation evaluator = ASEvaluation.makeCopies(template.getEvaluator(), 1)[0];
    evaluator.buildEvaluator(rows);
    double[] scores = new double[rows.classIndex()];
    for (int column = 0; column < scores.length; column++) {
      scores[column] = ((AttributeEvaluator) evaluator).evaluateAttribute(column);
    }
    byLabel.add(scores);
  }

  /** A filter that needs no class, and keeps the columns that the user's search chooses. */
  Filter selection(Instances rows) throws Exception {
    rows.deleteWithMissingClass();
    AttributeSelection search = (AttributeSelection) Filter.makeCopy(template);
    search.setEvaluator(this);
    search.setInputFormat(rows);
    Instances chosen = Filter.useFilter(rows, search);
    if (chosen.classIndex() == 0) {
      throw Training.leavesNoColumn();
    }
    Reorder reorder = new Reorder();
    reorder.setAttributeIndicesArray(
        IntStream.range(0, chosen.classIndex())
            .map(column -> rows.attribute(chosen.attribute(column).name()).index())
            .toArray());
    return reorder;
  }

  @Override
  public void buildEvaluator(Instances rows) {
    // The scores are known already.
  }

  @Override
  public double evaluateAttribute(int column) {
    DoubleSummaryStatistics scores = byLabel.stream().mapToDouble(s -> s[column]).summaryStatistics();
    return combine.equals("max") ? scores.getMax() : combine.equals("min") ? scores.getMin() : scores.getAverage();
  }
}
