package pywekaps.core.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Utils;

/** A probability for every label set: a known set's own, plus a share for independent labels. */
final class SetScores extends Scores {
  /** Each known set's labels. */
  final int[][] sets;

  /** The known sets, from the likeliest. */
  final int[] ranking;

  private final double[] known;
  private final double[] free;
  private final double freeShare;

  SetScores(int[][] sets, double[] known, double[] free, double freeShare) {
    super(new double[free.length]);
    this.sets = sets;
    this.known = known;
    this.free = free;
    this.freeShare = freeShare;
    ranking = bestFirst(known);
    for (int set = 0; set < sets.length; set++) {
      for (int label : sets[set]) {
        labels[label] += known[set];
      }
    }
    Arrays.setAll(labels, label -> Math.min(labels[label] + freeShare * free[label], 1));
  }

  int[] likeliest() {
    double empty = Arrays.stream(free).map(chance -> Math.log1p(-chance)).sum();
    double[] chances = new double[sets.length];
    Arrays.setAll(chances, set -> known[set] + freeChance(sets[set], empty));
    int best = Utils.maxIndex(chances);
    int[] mode = IntStream.range(0, free.length).filter(label -> free[label] > 0.5).toArray();
    return freeChance(mode, empty) > chances[best] ? mode : sets[best];
  }

  private double freeChance(int[] set, double logOfEmpty) {
    double odds = Arrays.stream(set).mapToDouble(l -> Math.log(free[l] / (1 - free[l]))).sum();
    return freeShare * Math.exp(logOfEmpty + odds);
  }

  /** Each candidate's expected Jaccard index, or F1. The rule's nodes integrate over 0..1. */
  double[] expected(int[][] candidates, boolean f1, Fields rule) {
    double[] nodes = rule.doubles("nodes");
    double[] weights = rule.doubles("weights");
    double[] expected = new double[candidates.length];
    Arrays.setAll(expected, c -> expectedKnown(candidates[c], f1, rule.count("sets_summed")));
    double empty = Arrays.stream(free).reduce(1, (product, chance) -> product * (1 - chance));
    for (int n = 0; n < nodes.length; n++) {
      double t = nodes[n];
      double[] logs = Arrays.stream(free).map(chance -> Math.log(1 - chance * (1 - t))).toArray();
      double whole = Arrays.stream(logs).sum();
      for (int c = 0; c < candidates.length; c++) {
        double exponent = whole + candidates[c].length * Math.log(t);
        double hits = 0;
        for (int label : candidates[c]) {
          exponent -= f1 ? 0 : logs[label];
          hits += f1 ? 2 * free[label] / (1 - free[label] * (1 - t)) : free[label] / t;
        }
        double integrand = candidates[c].length == 0 ? empty : Math.exp(exponent) * hits;
        expected[c] += freeShare * weights[n] * integrand;
      }
    }
    return expected;
  }

  private double expectedKnown(int[] candidate, boolean f1, int setsSummed) {
    boolean[] inside = new boolean[free.length];
    Arrays.stream(candidate).forEach(label -> inside[label] = true);
    double sum = 0;
    double mass = 0;
    for (int set : Arrays.copyOf(ranking, Math.min(ranking.length, setsSummed))) {
      double shared = 0;
      for (int label : sets[set]) {
        shared += inside[label] ? 1 : 0;
      }
      double total = candidate.length + sets[set].length;
      sum += known[set] * (total == 0 ? 1 : f1 ? 2 * shared / total : shared / (total - shared));
      mass += known[set];
    }
    return (1 - freeShare) * sum / mass;
  }
}
