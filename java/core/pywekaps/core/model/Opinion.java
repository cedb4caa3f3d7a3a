package pywekaps.core.model;

import java.util.Arrays;

/** An expert's margin for each label of one row, and perhaps its votes for the known sets. */
final class Opinion {
  final double[] margins;

  /** Null if it has none. */
  final double[] votes;

  Opinion(double[] margins, double[] votes) {
    this.margins = margins;
    this.votes = votes;
  }

  /** There is a share for each known set, and then one for each label. */
  static Opinion ofShares(double[] shares, int labelCount, Fields expert) {
    double smoothing = expert.number("smoothing");
    int setCount = shares.length - labelCount;
    double[] margins =
        Arrays.stream(shares, setCount, shares.length)
            .map(share -> Math.log((share + smoothing) / (1 - share + smoothing)))
            .map(logOdds -> logOdds / expert.number("logits_per_margin"))
            .toArray();
    return new Opinion(margins, Arrays.copyOf(shares, setCount));
  }
}
