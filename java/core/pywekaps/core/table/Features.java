package pywekaps.core.table;

import java.util.Arrays;
import java.util.List;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Turns the rows of a single-label data set into tables that lack the class, wherever it stands. */
public final class Features {
  /** The data set's attributes, with no rows. */
  public final Instances data;

  /** It has the columns' kinds and numbers of values, but no texts. */
  private final Header header;

  public Features(Instances rows) {
    data = new Instances(rows, 0);
    int[] kinds = new int[data.numAttributes() - 1];
    int[] counts = new int[kinds.length];
    for (int column = 0; column < kinds.length; column++) {
      Attribute attribute = data.attribute(column < data.classIndex() ? column : column + 1);
      kinds[column] = attribute.type();
      counts[column] = attribute.isNominal() ? attribute.numValues() : 0;
    }
    header = new Header(kinds, counts, new String[0]);
  }

  /** The rows must be all sparse or all dense. */
  public Table of(List<Instance> rows) {
    int room = 0;
    for (Instance row : rows) {
      if (row.numAttributes() != data.numAttributes()) {
        throw new IllegalArgumentException(
            "A row has " + row.numAttributes() + " attributes, but the training data had "
                + data.numAttributes() + ". Use data like the training data.");
      }
      room = Math.addExact(room, row.numValues());
    }
    int[] columns = rows.get(0) instanceof SparseInstance ? new int[room] : null;
    double[] values = new double[columns == null ? room - rows.size() : room];
    int[] starts = new int[rows.size() + 1];
    double[] weights = new double[rows.size()];
    for (int row = 0; row < weights.length; row++) {
      Instance instance = rows.get(row);
      weights[row] = instance.weight();
      starts[row + 1] =
          columns == null
              ? copyDense(instance, values, starts[row])
              : copySparse(instance, columns, values, starts[row]);
    }
    int size = starts[weights.length];
    return columns == null
        ? new Table(header, starts, null, values, weights)
        : new Table(
            header, starts, Arrays.copyOf(columns, size), Arrays.copyOf(values, size), weights);
  }

  private int copyDense(Instance row, double[] values, int start) {
    double[] all = row.toDoubleArray();
    int before = data.classIndex();
    System.arraycopy(all, 0, values, start, before);
    System.arraycopy(all, before + 1, values, start + before, all.length - before - 1);
    return start + all.length - 1;
  }

  private int copySparse(Instance row, int[] columns, double[] values, int start) {
    int classIndex = data.classIndex();
    int end = start;
    for (int entry = 0; entry < row.numValues(); entry++) {
      int index = row.index(entry);
      if (index != classIndex) {
        columns[end] = index < classIndex ? index : index - 1;
        values[end++] = row.valueSparse(entry);
      }
    }
    return end;
  }
}
