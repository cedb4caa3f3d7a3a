package pywekaps.core.model;

import java.util.List;

/** Trees whose nodes are numbered through. */
final class Trees implements Expert {
  private final Fields part;
  private final Matrix values;

  Trees(Fields part) {
    this.part = part;
    values = new Matrix(part.part("values"));
  }

  @Override
  public List<Opinion> opinions(double[] inputs, int labelCount) {
    int[] splits = part.ints("splits");
    double[] thresholds = part.doubles("thresholds");
    int[] lower = part.ints("lower");
    int[] higher = part.ints("higher");
    int[] roots = part.ints("roots");
    int[] features = part.ints("features");
    double[] sums = new double[values.width];
    for (int node : roots) {
      while (lower[node] >= 0) {
        node = inputs[features[splits[node]]] <= thresholds[node] ? lower[node] : higher[node];
      }
      values.addRow(node, 1, sums);
    }
    return List.of(
        part.flag("votes") ? Opinion.ofShares(sums, labelCount, part) : new Opinion(sums, null));
  }
}
