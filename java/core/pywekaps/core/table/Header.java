package pywekaps.core.table;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import pywekaps.core.runtime.Wire;
import weka.core.Attribute;
import weka.core.Instances;

/** The columns of a table, flat enough to cross the bridge in three arrays. */
public final class Header {
  /** Weka's type code for each column. */
  public final int[] kinds;

  /** How many texts follow each name: nominal values, a string column's pool, a date's format. */
  public final int[] counts;

  /** Each column's name and then its texts. */
  public final String[] texts;

  private final int[] starts;
  private final Map<Integer, Instances> problems = new HashMap<>();

  public Header(int[] kinds, int[] counts, String[] texts) {
    this.kinds = kinds;
    this.counts = counts;
    this.texts = texts;
    starts = new int[kinds.length];
    for (int column = 1; column < kinds.length; column++) {
      starts[column] = starts[column - 1] + 1 + counts[column - 1];
    }
  }

  public static Header of(Instances data) {
    int[] kinds = new int[data.numAttributes()];
    int[] counts = new int[kinds.length];
    List<String> texts = new ArrayList<>();
    for (int column = 0; column < kinds.length; column++) {
      Attribute attribute = data.attribute(column);
      kinds[column] = attribute.type();
      counts[column] =
          attribute.isDate() ? 1 : attribute.isRelationValued() ? 0 : attribute.numValues();
      texts.add(attribute.name());
      for (int value = 0; value < counts[column]; value++) {
        texts.add(attribute.isDate() ? attribute.getDateFormat() : attribute.value(value));
      }
    }
    return new Header(kinds, counts, texts.toArray(new String[0]));
  }

  public int width() {
    return kinds.length;
  }

  public boolean sameColumns(Header other) {
    return Arrays.equals(kinds, other.kinds) && Arrays.equals(texts, other.texts);
  }

  public String name(int column) {
    return texts[starts[column]];
  }

  public List<String> values(int column) {
    return Arrays.asList(texts).subList(starts[column] + 1, starts[column] + 1 + counts[column]);
  }

  /** An empty data set of these columns. */
  public Instances toInstances(String relation) {
    ArrayList<Attribute> columns = new ArrayList<>();
    for (int column = 0; column < width(); column++) {
      columns.add(attribute(column));
    }
    return new Instances(relation, columns, 0);
  }

  /** An empty single-label data set: these columns, then a class whose values count from 0. */
  public synchronized Instances withClass(int classCount) {
    Instances problem = problems.get(classCount);
    if (problem == null) {
      problem = toInstances("problem");
      String name = "class";
      while (problem.attribute(name) != null) {
        name += "_";
      }
      problem.insertAttributeAt(numberedClass(name, classCount), width());
      problem.setClassIndex(width());
      // Filters write to a string attribute's pool, so such a header cannot be shared.
      if (!problem.checkForStringAttributes()) {
        problems.put(classCount, problem);
      }
    }
    return new Instances(problem, 0);
  }

  public static Attribute numberedClass(String name, int classCount) {
    List<String> numbers = new ArrayList<>();
    for (int number = 0; number < classCount; number++) {
      numbers.add(Integer.toString(number));
    }
    return new Attribute(name, numbers);
  }

  private Attribute attribute(int column) {
    switch (kinds[column]) {
      case Attribute.NOMINAL:
        return new Attribute(name(column), values(column));
      case Attribute.DATE:
        return new Attribute(name(column), values(column).get(0));
      case Attribute.STRING:
        Attribute text = new Attribute(name(column), true);
        values(column).forEach(text::addStringValue);
        return text;
      default:
        return new Attribute(name(column));
    }
  }

  public void write(DataOutputStream out) throws IOException {
    Wire.writeInts(out, kinds);
    Wire.writeInts(out, counts);
    Wire.writeTexts(out, texts);
  }

  public static Header read(DataInputStream in) throws IOException {
    return new Header(Wire.readInts(in), Wire.readInts(in), Wire.readTexts(in));
  }
}
