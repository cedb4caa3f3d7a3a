package pywekaps.core.model;

import java.util.Arrays;
import weka.core.Utils;

/** The labels that score above a value. */
final class Threshold implements Rule {
  private final double value;
  private final boolean keepTop;

  Threshold(Fields part) {
    value = part.number("value");
    keepTop = part.flag("keep_top");
  }

  @Override
  public double[] decide(Scores scores) {
    double[] chosen = Arrays.stream(scores.labels).map(score -> score > value ? 1 : 0).toArray();
    if (keepTop) {
      chosen[Utils.maxIndex(scores.labels)] = 1;
    }
    return chosen;
  }
}
