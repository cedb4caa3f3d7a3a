package pywekaps.core.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.core.Utils;

/** The label set with the best expected score. */
final class BestExpected implements Rule {
  private final Fields part;

  BestExpected(Fields part) {
    this.part = part;
  }

  @Override
  public double[] decide(Scores scores) {
    double[] chosen = new double[scores.labels.length];
    Arrays.stream(best((SetScores) scores)).forEach(label -> chosen[label] = 1);
    return chosen;
  }

  private int[] best(SetScores scores) {
    double[] chances = scores.labels;
    IntStream labels = IntStream.range(0, chances.length);
    switch (part.get("objective", String.class)) {
      case "accuracy":
        return bestCandidate(scores, false);
      case "f1_example":
        return bestCandidate(scores, true);
      case "exact_match":
        return scores.likeliest();
      case "f1_micro":
        return labels.filter(l -> chances[l] > part.number("micro_threshold")).toArray();
      case "f1_macro":
        return labels.filter(l -> chances[l] > part.doubles("macro_thresholds")[l]).toArray();
      default:
        return labels.filter(l -> chances[l] > 0.5).toArray();
    }
  }

  private int[] bestCandidate(SetScores scores, boolean f1) {
    int[] order = Scores.bestFirst(scores.labels);
    Stream<int[]> tops =
        IntStream.rangeClosed(0, part.count("most_labels")).mapToObj(k -> Arrays.copyOf(order, k));
    Stream<int[]> known =
        Arrays.stream(scores.ranking)
            .limit(part.count("known_candidates"))
            .mapToObj(set -> scores.sets[set]);
    int[][] candidates = Stream.concat(tops, known).toArray(int[][]::new);
    double[] expected = scores.expected(candidates, f1, part);
    return candidates[Utils.maxIndex(expected)];
  }
}
