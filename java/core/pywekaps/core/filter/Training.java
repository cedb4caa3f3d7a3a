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
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;

/** Trains filters on the same rows, and keeps each distinct column that they make. */
public final class Training {
  private static final int ROWS_TO_CHECK = 20;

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
    Instances rows = table.header.withClass(Math.max(classCount, 1));
    for (int row = 0; row < table.weights.length; row++) {
      double value = classes == null || classes[row] < 0 ? Utils.missingValue() : classes[row];
      rows.add(table.instance(row, value, rows, table.columns != null));
    }
    if (classCount == 0) {
      rows.setClassIndex(-1);
      rows.deleteAttributeAt(table.header.width());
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
    checkRowByRow(filters.get(filters.size() - 1), known);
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

  /** A new row has no class, and its answer may not depend on the rows before it. */
  private static void checkRowByRow(Filter trained, Instances rows) throws Exception {
    Filter copy = Filter.makeCopy(trained);
    Instances some = new Instances(rows, 0, Math.min(rows.size(), ROWS_TO_CHECK));
    Instances forward = Filter.useFilter(some, copy);
    Instances reversed = new Instances(some, 0);
    for (int row = some.size() - 1; row >= 0; row--) {
      reversed.add(some.get(row));
      if (rows.classIndex() >= 0) {
        reversed.lastInstance().setClassMissing();
      }
    }
    Instances backward = Filter.useFilter(reversed, copy);
    boolean same = forward.size() == some.size() && backward.size() == some.size();
    for (int row = 0; same && row < some.size(); row++) {
      same = features(forward.get(row)).equals(features(backward.get(some.size() - 1 - row)));
    }
    if (!same || rows.classIndex() >= 0 && forward.classIndex() < 0) {
      throw new UserError(
          "It depends on the order of the rows, or it takes the class, which is its last column, for"
              + " a feature. Use another filter, or a column's number in place of 'last'.");
    }
  }

  private static List<Object> features(Instance row) {
    List<Object> cells = new ArrayList<>();
    for (int column = 0; column < row.numAttributes(); column++) {
      if (column != row.classIndex()) {
        boolean isText = row.attribute(column).isString() && !row.isMissing(column);
        cells.add(isText ? row.stringValue(column) : (Object) row.value(column));
      }
    }
    return cells;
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
  public Table output() throws UserError {
    return Table.of(trained().joined(outputs), false);
  }
}
