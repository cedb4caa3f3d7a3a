package pywekaps.meka;

import java.io.DataInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import pywekaps.core.model.Answer;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Table;
import weka.core.Instance;
import weka.core.Instances;

/**
 * The answers of a model that only Python can run. MEKA asks row by row, and a call costs an
 * estimator about as much as a thousand rows do. So the first row of a data set brings the answers
 * for all its rows.
 */
final class PythonAnswers {
  private final String name = UUID.randomUUID().toString();
  private final byte[] pickle;
  private final Map<Features, Answer> known = new HashMap<>();
  private Instances data;

  PythonAnswers(byte[] pickle) {
    this.pickle = pickle;
  }

  synchronized Answer of(Instance row) throws Exception {
    Features features = new Features(row);
    if (row.dataset() != data) {
      data = null;
      known.clear();
      answerAll(row.dataset(), features);
      data = row.dataset();
    }
    if (known.containsKey(features)) {
      return known.get(features);
    }
    Instances alone = new Instances(data, 1);
    alone.add(row);
    return ask(alone).get(0);
  }

  /** Unless the row is not one of them: then they are only its header, or its training rows. */
  private void answerAll(Instances rows, Features wanted) throws Exception {
    List<Features> all = new ArrayList<>();
    rows.forEach(row -> all.add(new Features(row)));
    if (all.contains(wanted)) {
      List<Answer> answers = ask(rows);
      for (int row = 0; row < all.size(); row++) {
        known.put(all.get(row), answers.get(row));
      }
    }
  }

  private List<Answer> ask(Instances rows) throws Exception {
    DataInputStream reply = PythonChild.predict(name, pickle, Table.of(rows));
    List<Answer> answers = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      answers.add(new Answer(Wire.readDoubles(reply), Wire.readDoubles(reply)));
    }
    return answers;
  }

  /** A row's values that are not 0, without its labels, which MEKA blanks before it asks. */
  private static final class Features {
    private final double[] placesAndValues;
    private final List<String> texts = new ArrayList<>();

    Features(Instance row) {
      double[] found = new double[2 * row.numValues()];
      int size = 0;
      for (int entry = 0; entry < row.numValues(); entry++) {
        int place = row.index(entry);
        if (place >= row.classIndex() && row.valueSparse(entry) != 0) {
          found[size++] = place;
          found[size++] = row.valueSparse(entry);
        }
        // A filter may put each new text at the same index.
        if (row.attribute(place).isString() && !row.isMissingSparse(entry)) {
          texts.add(row.stringValue(place));
        }
      }
      placesAndValues = Arrays.copyOf(found, size);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Features
          && Arrays.equals(placesAndValues, ((Features) other).placesAndValues)
          && texts.equals(((Features) other).texts);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(placesAndValues) + texts.hashCode();
    }
  }
}
