package pywekaps.core.model;

import java.util.Comparator;
import java.util.stream.IntStream;

/** What a combiner makes of one row. */
class Scores {
  final double[] labels;

  Scores(double[] labels) {
    this.labels = labels;
  }

  /** The positions of the values, from the highest; the lowest position on a tie. */
  static int[] bestFirst(double[] values) {
    return IntStream.range(0, values.length)
        .boxed()
        .sorted(Comparator.comparingDouble(position -> -values[position]))
        .mapToInt(position -> position)
        .toArray();
  }
}
