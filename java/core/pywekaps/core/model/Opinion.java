package pywekaps.core.model;

import java.util.Arrays;

/** An expert's margin for each label of one row, and perhaps its votes for the known sets. */
final class Opinion {
  private static final double LOGITS_PER_MARGIN = 3;
  private static final double SMOOTHING = 0.005;

  final double[] margins;

  /** Null if it has none. */
  final double[] votes;

  Opinion(double[] margins, double[] votes) {
    this.margins = margins;
    this.votes = votes;
  }

  /** There is a share for each known set, and then one for each label. */
  static Opinion ofShares(double[] shares, int labelCount) {
    int setCount = shares.length - labelCount;
    double[] margins =
        Arrays.stream(shares, setCount, shares.length)
            .map(share -> Math.log((share + SMOOTHING) / (1 - share + SMOOTHING)))
            .map(logOdds -> logOdds / LOGITS_PER_MARGIN)
            .toArray();
    return new Opinion(margins, Arrays.copyOf(shares, setCount));
  }
}
