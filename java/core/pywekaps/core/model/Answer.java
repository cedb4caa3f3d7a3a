package pywekaps.core.model;

/** For each label of one row, in the model's order: 1 or 0, and a score from 0 to 1. */
public final class Answer {
  /** How far from 0.5 a probability is put that must change sides. */
  private static final double STEP = 1e-4;

  public final double[] decisions;
  public final double[] scores;

  public Answer(double[] decisions, double[] scores) {
    this.decisions = decisions;
    this.scores = scores;
  }

  /**
   * Scores that are above 0.5 just for the chosen labels, and keep their order on each side. Votes
   * are spread over the two sides. A probability moves only if it is on the wrong one.
   */
  double[] ranked(boolean areProbabilities) {
    double[] ranked = new double[scores.length];
    for (int label = 0; label < ranked.length; label++) {
      double score = scores[label];
      if (!areProbabilities) {
        ranked[label] = 0.51 * decisions[label] + 0.49 * score;
      } else if (decisions[label] == 1) {
        ranked[label] = score > 0.5 ? score : 0.5 + STEP * (1 + score);
      } else {
        ranked[label] = score < 0.5 ? score : 0.5 - STEP * (2 - score);
      }
    }
    return ranked;
  }
}
