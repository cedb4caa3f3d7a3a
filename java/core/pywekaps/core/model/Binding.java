package pywekaps.core.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import pywekaps.core.runtime.UserError;
import pywekaps.core.table.Dates;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** Where a model's features and labels stand in a data set whose labels come first. */
final class Binding {
  final Instances data;

  /** For each of the data's labels, the model's. */
  final int[] labelOf;

  private final Header features;
  private final int[] attributeOf;
  private final boolean hasText;
  private final Set<Integer> warnedOf = ConcurrentHashMap.newKeySet();

  Binding(Instances data, Header features, boolean named, Header labels) throws UserError {
    this.data = data;
    this.features = features;
    int count = labels.width();
    if (data.classIndex() != count || !named && data.numAttributes() != count + features.width()) {
      throw new UserError(
          "The model has " + count + " labels" + (named ? "" : " and " + features.width() + " features")
              + ", but the data has " + data.classIndex() + " labels among " + data.numAttributes()
              + " attributes. Use data like the training data.");
    }
    labelOf = matchLabels(data, labels);
    attributeOf = new int[features.width()];
    boolean text = false;
    for (int column = 0; column < attributeOf.length; column++) {
      String name = features.name(column);
      Attribute attribute = named ? data.attribute(name) : data.attribute(count + column);
      if (attribute == null || !fits(attribute, column, named)) {
        throw new UserError(
            "The model was trained with the " + Attribute.typeToString(features.kinds[column])
                + " attribute '" + name + "', which the data lacks. Add it.");
      }
      attributeOf[column] = attribute.index();
      text |= features.kinds[column] == Attribute.STRING;
    }
    hasText = text;
  }

  /**
   * Texts and categories stand in for each other, and 1 and 0 for yes and no. In a bare array, any
   * value but a text was a number.
   */
  private boolean fits(Attribute attribute, int column, boolean named) {
    int kind = features.kinds[column];
    if (kind == Attribute.STRING || kind == Attribute.NOMINAL) {
      return attribute.isString()
          || attribute.isNominal()
          || kind == Attribute.NOMINAL && YesAndNo.describes(features.values(column));
    }
    return attribute.type() == kind || !named && !attribute.isString();
  }

  /** By name. Only labels that had no names in training count by position. */
  private static int[] matchLabels(Instances data, Header labels) throws UserError {
    int count = labels.width();
    String lacking = null;
    // MEKA adds a dash to labels that it moves to the front, in training or here.
    for (String[] dashes : new String[][] {{"", ""}, {"-", ""}, {"", "-"}}) {
      Map<String, Integer> labelNamed = new LinkedHashMap<>();
      for (int label = 0; label < count; label++) {
        labelNamed.put(labels.name(label) + dashes[0], label);
      }
      int[] labelOf = new int[count];
      for (int i = 0; i < count; i++) {
        Integer label = labelNamed.remove(data.attribute(i).name() + dashes[1]);
        labelOf[i] = label == null ? -1 : label;
      }
      if (labelNamed.isEmpty()) {
        return labelOf;
      }
      if (lacking == null || labelNamed.size() < count) {
        lacking = labels.name(labelNamed.values().iterator().next());
      }
    }
    if (IntStream.range(0, count).allMatch(label -> labels.name(label).equals("label" + label))) {
      return IntStream.range(0, count).toArray();
    }
    throw new UserError(
        "The model was trained with the label '" + lacking + "', which is not among the data's"
            + " labels. Give the labels the names that they had in training.");
  }

  /** The instance's features as a table of one row, coded as the model codes them. */
  Table row(Instance instance) {
    double[] all = instance.toDoubleArray();
    double[] values = new double[attributeOf.length];
    for (int column = 0; column < values.length; column++) {
      double value = Dates.fromWeka(data.attribute(attributeOf[column]), all[attributeOf[column]]);
      if (!Double.isNaN(value) && features.kinds[column] == Attribute.NOMINAL) {
        boolean isNumber = data.attribute(attributeOf[column]).isNumeric();
        value = code(column, isNumber ? "" + value : instance.stringValue(attributeOf[column]));
      } else if (!Double.isNaN(value) && features.kinds[column] == Attribute.STRING) {
        value = 0;
      }
      values[column] = value;
    }
    return Table.ofRow(hasText ? withTextsOf(instance) : features, values);
  }

  /** As in Python: other letter case or words for yes and no will do. A new value is missing. */
  private double code(int column, String value) {
    List<String> known = features.values(column);
    int code = known.indexOf(value);
    if (code >= 0) {
      return code;
    }
    int[] twins = placesOf(known, each -> each.strip().equalsIgnoreCase(value.strip()));
    if (twins.length != 1 && YesAndNo.describes(known)) {
      twins = placesOf(known, each -> YesAndNo.meanTheSame(each, value));
    }
    if (twins.length == 1) {
      return twins[0];
    }
    if (warnedOf.add(column)) {
      System.err.println(
          "Warning: the attribute '" + features.name(column) + "' holds '" + value + "', which the"
              + " model does not know. A new value counts as missing.");
    }
    return Double.NaN;
  }

  private static int[] placesOf(List<String> values, Predicate<String> fits) {
    return IntStream.range(0, values.size()).filter(i -> fits.test(values.get(i))).toArray();
  }

  /** The model's header, with this instance's text as the only value of each string column. */
  private Header withTextsOf(Instance instance) {
    int[] counts = features.counts.clone();
    List<String> texts = new ArrayList<>();
    for (int column = 0; column < counts.length; column++) {
      texts.add(features.name(column));
      if (features.kinds[column] == Attribute.STRING) {
        int attribute = attributeOf[column];
        counts[column] = 1;
        texts.add(instance.isMissing(attribute) ? "" : instance.stringValue(attribute));
      } else {
        texts.addAll(features.values(column));
      }
    }
    return new Header(features.kinds, counts, texts.toArray(new String[0]));
  }
}
