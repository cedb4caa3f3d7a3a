import java.util.Arrays;
import mulan.data.MultiLabelInstances;
import mulan.dimensionalityReduction.BinaryRelevanceAttributeEvaluator;
import mulan.dimensionalityReduction.LabelPowersetAttributeEvaluator;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.InfoGainAttributeEval;

/** Mulan's information gain of each feature. Arguments: an ARFF file and its XML file. */
public final class RankInMulan {
  private RankInMulan() {}

  public static void main(String[] args) throws Exception {
    MultiLabelInstances data = new MultiLabelInstances(args[0], args[1]);
    for (String combine : new String[] {"max", "avg", "min"}) {
      InfoGainAttributeEval gain = new InfoGainAttributeEval();
      print(combine, new BinaryRelevanceAttributeEvaluator(gain, data, combine, "none", "eval"), data);
    }
    print("sets", new LabelPowersetAttributeEvaluator(new InfoGainAttributeEval(), data), data);
  }

  private static void print(String name, AttributeEvaluator evaluator, MultiLabelInstances data)
      throws Exception {
    double[] scores = new double[data.getFeatureIndices().length];
    for (int feature = 0; feature < scores.length; feature++) {
      scores[feature] = evaluator.evaluateAttribute(feature);
    }
    System.out.println(name + " " + Arrays.toString(scores));
  }
}
