package pywekaps.core.model;

import java.util.Arrays;
import java.util.List;

/** Pruned Sets: a machine for each pair of classes, coupled into a share for each class. */
final class Pairs implements Expert {
  private static final double MOST_LOG_ODDS = 50;

  private final Fields part;
  private final Linear machines;
  private final Matrix shares;

  Pairs(Fields part) {
    this.part = part;
    machines = new Linear(part.part("machines"));
    shares = new Matrix(part.part("shares"));
  }

  @Override
  public List<Opinion> opinions(double[] inputs, int labelCount) {
    double[] margins = machines.sums(inputs);
    double sharpness = part.number("sharpness");
    double[] against = new double[shares.height];
    Arrays.fill(against, 1);
    for (int first = 0, pair = 0; first < against.length; first++) {
      for (int second = first + 1; second < against.length; second++) {
        double odds = Math.exp(Scaling.clipped(sharpness * margins[pair++], MOST_LOG_ODDS));
        against[first] += 1 / odds;
        against[second] += odds;
      }
    }
    double total = Arrays.stream(against).map(odds -> 1 / odds).sum();
    double[] sums = new double[shares.width];
    for (int each = 0; each < against.length; each++) {
      shares.addRow(each, 1 / against[each] / total, sums);
    }
    return List.of(Opinion.ofShares(sums, labelCount, part));
  }
}
