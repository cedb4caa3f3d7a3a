package pywekaps.core.model;

import java.util.Arrays;
import java.util.List;

/** A weighted sum of its inputs for each label. */
final class Linear implements Expert {
  private final Matrix weights;
  private final double[] biases;

  Linear(Fields part) {
    weights = new Matrix(part.part("weights"));
    biases = part.doubles("biases");
  }

  double[] sums(double[] inputs) {
    double[] sums = weights.times(inputs);
    Arrays.setAll(sums, row -> sums[row] + biases[row]);
    return sums;
  }

  @Override
  public List<Opinion> opinions(double[] inputs, int labelCount) {
    return List.of(new Opinion(sums(inputs), null));
  }
}
