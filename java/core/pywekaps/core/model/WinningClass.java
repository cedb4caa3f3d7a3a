package pywekaps.core.model;

import java.util.Arrays;

/** The labels of the winning class, whatever they score. */
final class WinningClass implements Rule {
  @Override
  public double[] decide(Scores scores) {
    double[] votes = ((ClassDistribution.WithVotes) scores).votes;
    return Arrays.stream(votes).map(vote -> vote > 0.5 ? 1 : 0).toArray();
  }
}
