package pywekaps.core.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import pywekaps.core.table.Table;

/** A softmax over the known sets, mixed with a model in which labels are independent. */
final class Mixture implements Combiner {
  private static final double MOST_LOG_ODDS = 30;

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
    List<double[]> features = labelFeatures(opinions);
    double[][] weights = part.list("label_weights", double[][].class);
    double[][] biases = part.list("biases", double[][].class);
    double[] logits = sets.times(weighed(biases[0], weights[0], features));
    logits = weighed(logits, part.doubles("set_weights"), setFeatures(opinions));
    double best = Arrays.stream(logits).max().getAsDouble();
    double[] odds = Arrays.stream(logits).map(logit -> Math.exp(logit - best)).toArray();
    double freeShare = part.number("free_share");
    double factor = (1 - freeShare) / Arrays.stream(odds).sum();
    double[] known = Arrays.stream(odds).map(each -> each * factor).toArray();
    double[] free = weighed(biases[1], weights[1], features);
    Arrays.setAll(free, l -> 1 / (1 + Math.exp(-Scaling.clipped(free[l], MOST_LOG_ODDS))));
    return new SetScores(labelsOfSets, known, free, freeShare);
  }

  private List<double[]> labelFeatures(List<Opinion> opinions) {
    List<double[]> features = new ArrayList<>();
    opinions.forEach(opinion -> features.add(opinion.margins));
    double[] mean = new double[sets.width];
    Arrays.setAll(
        mean, l -> features.stream().mapToDouble(each -> each[l]).sum() / features.size());
    double top = Arrays.stream(mean).max().getAsDouble();
    features.add(Arrays.stream(mean).map(each -> 1).toArray());
    features.add(part.doubles("base_margins"));
    features.add(Arrays.stream(mean).map(each -> top).toArray());
    for (double bend : part.doubles("bends")) {
      features.add(Arrays.stream(mean).map(each -> Math.max(each - bend, 0)).toArray());
    }
    return features;
  }

  private List<double[]> setFeatures(List<Opinion> opinions) {
    double[] counts = part.doubles("counts");
    double floor = part.number("unvoted_share") / Arrays.stream(counts).sum();
    List<double[]> features = new ArrayList<>();
    for (Opinion opinion : opinions) {
      if (opinion.votes != null) {
        double[] logs = new double[counts.length];
        Arrays.setAll(logs, set -> Math.log(opinion.votes[set] + floor * counts[set]));
        features.add(logs);
      }
    }
    features.add(Arrays.stream(counts).map(Math::log).toArray());
    return features;
  }

  private static double[] weighed(double[] start, double[] weights, List<double[]> features) {
    double[] totals = start.clone();
    for (int feature = 0; feature < weights.length; feature++) {
      for (int i = 0; i < totals.length; i++) {
        totals[i] += weights[feature] * features.get(feature)[i];
      }
    }
    return totals;
  }
}
