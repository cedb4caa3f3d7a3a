package pywekaps.core.model;

import java.util.Arrays;

/** A fixed number of the best labels. */
final class TopLabels implements Rule {
  private final int count;

  TopLabels(Fields part) {
    count = part.count("count");
  }

  @Override
  public double[] decide(Scores scores) {
    double[] chosen = new double[scores.labels.length];
    Arrays.stream(Scores.bestFirst(scores.labels)).limit(count).forEach(best -> chosen[best] = 1);
    return chosen;
  }
}
