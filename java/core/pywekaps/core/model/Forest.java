package pywekaps.core.model;

import java.util.List;

/** Trees whose nodes are numbered through. */
final class Forest implements Expert {
  private final Fields part;
  private final Matrix shares;

  Forest(Fields part) {
    this.part = part;
    shares = new Matrix(part.part("shares"));
  }

  @Override
  public List<Opinion> opinions(double[] inputs, int labelCount) {
    int[] splits = part.ints("splits");
    double[] thresholds = part.doubles("thresholds");
    int[] lower = part.ints("lower");
    int[] higher = part.ints("higher");
    int[] roots = part.ints("roots");
    int[] features = part.ints("features");
    double[] sums = new double[shares.width];
    for (int node : roots) {
      while (lower[node] >= 0) {
        node = inputs[features[splits[node]]] <= thresholds[node] ? lower[node] : higher[node];
      }
      shares.addRow(node, 1.0 / roots.length, sums);
    }
    return List.of(Opinion.ofShares(sums, labelCount));
  }
}
