package pywekaps.core.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import pywekaps.core.table.Table;

/** A softmax over the known sets, mixed with a model in which labels are independent. */
final class Mixture implements Combiner {
  private static final double MOST_LOG_ODDS = 30;
  private static final double[] BENDS = {-1, -0.5, 0, 0.5};
  private static final double UNVOTED_SHARE = 0.001;

  private final Fields part;
  private final Expert[] experts;
  private final Matrix sets;
  private final int[][] labelsOfSets;

  Mixture(Fields part, Expert[] experts) {
    this.part = part;
    this.experts = experts;
    sets = new Matrix(part.part("sets"));
    labelsOfSets =
        IntStream.range(0, sets.height).mapToObj(sets::filledColumns).toArray(int[][]::new);
  }

  @Override
  public Scores combine(Table row) {
    List<Opinion> opinions = new ArrayList<>();
    for (Expert expert : experts) {
      opinions.addAll(expert.opinions(row.values, sets.width));
    }
    List<double[]> clues = labelClues(opinions);
    double[][] weights = part.list("label_weights", double[][].class);
    double[][] biases = part.list("biases", double[][].class);
    double[] merits = sets.times(weighed(biases[0], weights[0], clues));
    merits = weighed(merits, part.doubles("set_weights"), setClues(opinions));
    double best = Arrays.stream(merits).max().getAsDouble();
    double[] odds = Arrays.stream(merits).map(merit -> Math.exp(merit - best)).toArray();
    double freeShare = part.number("free_share");
    double factor = (1 - freeShare) / Arrays.stream(odds).sum();
    double[] known = Arrays.stream(odds).map(each -> each * factor).toArray();
    double[] free = weighed(biases[1], weights[1], clues);
    Arrays.setAll(free, l -> 1 / (1 + Math.exp(-Scaling.clipped(free[l], MOST_LOG_ODDS))));
    return new SetScores(labelsOfSets, known, free, freeShare);
  }

  private List<double[]> labelClues(List<Opinion> opinions) {
    List<double[]> clues = new ArrayList<>();
    opinions.forEach(opinion -> clues.add(opinion.margins));
    double[] mean = new double[sets.width];
    Arrays.setAll(mean, l -> clues.stream().mapToDouble(each -> each[l]).sum() / clues.size());
    double top = Arrays.stream(mean).max().getAsDouble();
    clues.add(Arrays.stream(mean).map(each -> 1).toArray());
    clues.add(part.doubles("base_margins"));
    clues.add(Arrays.stream(mean).map(each -> top).toArray());
    for (double bend : BENDS) {
      clues.add(Arrays.stream(mean).map(each -> Math.max(each - bend, 0)).toArray());
    }
    return clues;
  }

  private List<double[]> setClues(List<Opinion> opinions) {
    double[] counts = part.doubles("counts");
    double floor = UNVOTED_SHARE / Arrays.stream(counts).sum();
    List<double[]> clues = new ArrayList<>();
    for (Opinion opinion : opinions) {
      if (opinion.votes != null) {
        double[] logs = new double[counts.length];
        Arrays.setAll(logs, set -> Math.log(opinion.votes[set] + floor * counts[set]));
        clues.add(logs);
      }
    }
    clues.add(Arrays.stream(counts).map(Math::log).toArray());
    return clues;
  }

  private static double[] weighed(double[] start, double[] weights, List<double[]> clues) {
    double[] totals = start.clone();
    for (int clue = 0; clue < weights.length; clue++) {
      for (int i = 0; i < totals.length; i++) {
        totals[i] += weights[clue] * clues.get(clue)[i];
      }
    }
    return totals;
  }
}
