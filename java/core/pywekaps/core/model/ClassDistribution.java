package pywekaps.core.model;

import pywekaps.core.table.Table;

/** Scores from the class distribution, beside the votes of the winning class. */
final class ClassDistribution implements Combiner {
  static final class WithVotes extends Scores {
    final double[] votes;

    private WithVotes(double[] labels, double[] votes) {
      super(labels);
      this.votes = votes;
    }
  }

  private final Vote soft;
  private final Vote hard;

  ClassDistribution(Fields[] members, int labelCount) {
    soft = new SoftVote(members, labelCount);
    hard = new Vote(members, labelCount);
  }

  @Override
  public Scores combine(Table row) throws Exception {
    double[] scores = soft.combine(row).labels;
    for (int label = 0; label < scores.length; label++) {
      scores[label] = Math.min(scores[label], 1);
    }
    return new WithVotes(scores, hard.combine(row).labels);
  }
}
