package pywekaps.core.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Each head takes a row's RBF kernel values against the points, with its own gamma. */
final class Kernel implements Expert {
  private final Matrix points;
  private final double[] lengths;
  private final double[] emphasis;
  private final boolean unit;
  private final double[] gammas;
  private final Expert[] heads;

  Kernel(Fields part, Expert[] heads) {
    points = new Matrix(part.part("points"));
    lengths = IntStream.range(0, points.height).mapToDouble(points::squaredLength).toArray();
    emphasis = part.doubles("emphasis");
    unit = part.flag("unit");
    gammas = part.doubles("gammas");
    this.heads = heads;
  }

  @Override
  public List<Opinion> opinions(double[] inputs, int labelCount) {
    double[] row = new double[inputs.length];
    Arrays.setAll(row, feature -> inputs[feature] * emphasis[feature]);
    double squares = Arrays.stream(row).map(value -> value * value).sum();
    double factor = unit && squares > 0 ? 1 / Math.sqrt(squares) : 1;
    double[] distances = points.times(row);
    Arrays.setAll(distances, p -> factor * (factor * squares - 2 * distances[p]) + lengths[p]);
    List<Opinion> opinions = new ArrayList<>();
    for (int head = 0; head < heads.length; head++) {
      double gamma = gammas[head];
      double[] values = Arrays.stream(distances).map(each -> Math.exp(-gamma * each)).toArray();
      opinions.addAll(heads[head].opinions(values, labelCount));
    }
    return opinions;
  }
}
