package pywekaps.core.smo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import pywekaps.core.member.Problem;
import pywekaps.core.table.Header;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/**
 * One pair's examples as Weka's optimiser needs them: a weight and a class each. The values stay
 * in the {@link ScaledRows}, so nothing is copied from pair to pair.
 */
@SuppressWarnings("serial") // Never serialised.
final class PairData extends Instances {
  static final class Example extends SparseInstance {
    int position;
    private int side;

    private Example() {
      super(1, new double[0], new int[0], 1);
    }

    @Override
    public double classValue() {
      return side;
    }
  }

  private Example[] examples = new Example[0];

  /** The point of each example. */
  int[] points;

  PairData() {
    super("pair", new ArrayList<>(List.of(Header.numberedClass("class", 2))), 0);
    setClassIndex(0);
  }

  /** Takes the given rows of a problem, in their order; those of {@code first} are class 0. */
  void select(int[] pointOf, double[] weightOf, Problem problem, int[] rows, int first) {
    if (examples.length < rows.length) {
      examples = new Example[2 * rows.length];
      Arrays.setAll(examples, i -> new Example());
    }
    points = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      points[i] = pointOf[rows[i]];
      examples[i].position = i;
      examples[i].side = problem.classes[rows[i]] == first ? 0 : 1;
      examples[i].setWeight(weightOf[rows[i]]);
    }
  }

  /** A calibrator prints the names, and one that draws at random may seed itself from them. */
  void nameClasses(String first, String second) {
    m_Attributes = new ArrayList<>(List.of(new Attribute("class", List.of(first, second), 0)));
  }

  @Override
  public int numInstances() {
    return points.length;
  }

  @Override
  public Instance instance(int index) {
    return examples[index];
  }

  /** An ordinary data set with the values in it, for the parts of Weka that read them. */
  Instances withValues(Points all) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int axis = 0; axis < all.axisCount; axis++) {
      attributes.add(new Attribute(Integer.toString(axis)));
    }
    attributes.add(classAttribute().copy("class"));
    Instances data = new Instances("pair", attributes, points.length);
    data.setClassIndex(all.axisCount);
    for (int i = 0; i < points.length; i++) {
      double[] values = new double[all.axisCount + 1];
      all.scatter(points[i], values);
      values[all.axisCount] = examples[i].side;
      data.add(new SparseInstance(examples[i].weight(), values));
    }
    return data;
  }
}
