package pywekaps.core.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.UserError;
import pywekaps.core.table.Table;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;

/** Trains filters on the same rows, and keeps each distinct column that they make. */
public final class Training {
  private final Table table;
  private final int classCount;
  private final List<Filter> filters = new ArrayList<>();
  private final List<Instances> outputs = new ArrayList<>();

  /** For each column that is kept, by its name: its filter, and its place in that one's output. */
  private final Map<String, int[]> kept = new LinkedHashMap<>();

  /** The kept columns by the name that their filters gave them. */
  private final Map<String, List<int[]>> versions = new HashMap<>();

  Training(Table table, int classCount) {
    this.table = table;
    this.classCount = classCount;
  }

  /** With no class if their count is 0, and with missing ones if {@code classes} is null. */
  static Instances rows(Table table, int[] classes, int classCount) {
    if (classCount == 0) {
      return table.toInstances("rows");
    }
    Instances rows = table.header.withClass(classCount);
    for (int row = 0; row < table.weights.length; row++) {
      double value = classes == null || classes[row] < 0 ? Utils.missingValue() : classes[row];
      rows.add(table.instance(row, value, rows, table.columns != null));
    }
    return rows;
  }

  static UserError leavesNoColumn() {
    return new UserError("It leaves no column. Change its options so that it keeps some.");
  }

  /** A column that differs from an earlier one of its name is named after the label too. */
  void add(Filter filter, int[] classes, String label) throws Exception {
    Instances rows = rows(table, classes, classCount);
    Instances known = new Instances(rows);
    if (classCount > 0) {
      known.deleteWithMissingClass();
    }
    filter.setInputFormat(known);
    if (filter.isOutputFormatDefined() && filter.getOutputFormat().numAttributes() == 0) {
      throw leavesNoColumn();
    }
    Instances output = Filter.useFilter(known, filter);
    filters.add((Filter) JavaObjects.copy(filter, Training::withoutTexts));
    output = known.size() == rows.size() ? output : Filter.useFilter(rows, filter);
    if (output.size() != rows.size()) {
      throw new UserError("It changes the rows, and a step may change only columns.");
    }
    outputs.add(output);
    for (int place = 0; place < output.numAttributes(); place++) {
      String name = output.attribute(place).name();
      int[] column = {outputs.size() - 1, place};
      List<int[]> earlier = versions.computeIfAbsent(name, any -> new ArrayList<>());
      if (place != output.classIndex() && earlier.stream().noneMatch(each -> same(each, column))) {
        kept.put(earlier.isEmpty() ? name : name + " for " + label, column);
        earlier.add(column);
      }
    }
  }

  /** A filter's formats keep every text that has passed through them. */
  private static Object withoutTexts(Object part) {
    if (part instanceof Attribute && ((Attribute) part).isString()) {
      return new Attribute(((Attribute) part).name(), (List<String>) null, ((Attribute) part).index());
    }
    return part;
  }

  private boolean same(int[] one, int[] other) {
    Instances first = outputs.get(one[0]);
    Instances second = outputs.get(other[0]);
    return first.attribute(one[1]).equals(second.attribute(other[1]))
        && Arrays.equals(first.attributeToDoubleArray(one[1]), second.attributeToDoubleArray(other[1]));
  }

  public TrainedFilter trained() throws UserError {
    if (kept.isEmpty()) {
      throw leavesNoColumn();
    }
    return new TrainedFilter(
        filters.toArray(new Filter[0]), classCount, kept.keySet().toArray(new String[0]),
        kept.values().toArray(new int[0][]));
  }

  /** What FilteredClassifier would train on. Some filters change only these first rows. */
  public Instances output() throws UserError {
    return trained().joined(outputs);
  }
}
