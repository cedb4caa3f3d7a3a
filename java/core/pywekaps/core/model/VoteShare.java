package pywekaps.core.model;

import java.util.Arrays;

/** A label's share of all votes cast. */
final class VoteShare extends Vote {
  VoteShare(Fields[] members, int labelCount) {
    super(members, labelCount);
  }

  @Override
  void normalise(double[] sums) {
    double total = Math.max(Arrays.stream(sums).sum(), 1);
    Arrays.setAll(sums, label -> sums[label] / total);
  }
}
