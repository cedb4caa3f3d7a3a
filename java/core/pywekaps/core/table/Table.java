package pywekaps.core.table;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import pywekaps.core.runtime.Wire;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Rows in compressed-row form, coded as Weka codes them: NaN is missing, a nominal an index. */
public final class Table {
  public final Header header;

  /** Row r is the entries from starts[r] up to starts[r + 1]. */
  public final int[] starts;

  /** Each entry's column, ascending in a row; null in a dense table. */
  public final int[] columns;

  public final double[] values;
  public final double[] weights;

  public Table(Header header, int[] starts, int[] columns, double[] values, double[] weights) {
    this.header = header;
    this.starts = starts;
    this.columns = columns;
    this.values = values;
    this.weights = weights;
  }

  public static Table ofRow(Header header, double[] values) {
    return new Table(header, new int[] {0, values.length}, null, values, new double[] {1});
  }

  /** The table is sparse when any row is. */
  public static Table of(Instances rows) {
    return of(rows, true);
  }

  /** Dates that {@link #instance} gave to Weka are not {@code inLocalTime}. */
  public static Table of(Instances rows, boolean inLocalTime) {
    int[] starts = new int[rows.size() + 1];
    double[] weights = new double[rows.size()];
    boolean sparse = false;
    for (int row = 0; row < weights.length; row++) {
      Instance instance = rows.get(row);
      starts[row + 1] = Math.addExact(starts[row], instance.numValues());
      weights[row] = instance.weight();
      sparse |= instance instanceof SparseInstance;
    }
    double[] values = new double[starts[weights.length]];
    int[] columns = sparse ? new int[values.length] : null;
    for (int row = 0; row < weights.length; row++) {
      Instance instance = rows.get(row);
      for (int entry = 0; entry < instance.numValues(); entry++) {
        double value = instance.valueSparse(entry);
        values[starts[row] + entry] =
            inLocalTime ? Dates.fromWeka(rows.attribute(instance.index(entry)), value) : value;
        if (sparse) {
          columns[starts[row] + entry] = instance.index(entry);
        }
      }
    }
    return new Table(Header.of(rows), starts, columns, values, weights);
  }

  /** The names of the columns that have a weight of their own, which a table does not keep. */
  public static String[] weightedColumns(Instances rows) {
    return IntStream.range(0, rows.numAttributes())
        .mapToObj(rows::attribute)
        .filter(attribute -> attribute.weight() != 1)
        .map(Attribute::name)
        .toArray(String[]::new);
  }

  public byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    header.write(out);
    Wire.writeInts(out, starts);
    out.writeBoolean(columns != null);
    if (columns != null) {
      Wire.writeInts(out, columns);
    }
    Wire.writeDoubles(out, values);
    Wire.writeDoubles(out, weights);
    return bytes.toByteArray();
  }

  public static Table fromBytes(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    return new Table(
        Header.read(in),
        Wire.readInts(in),
        in.readBoolean() ? Wire.readInts(in) : null,
        Wire.readDoubles(in),
        Wire.readDoubles(in));
  }

  public int column(int row, int entry) {
    return columns == null ? entry - starts[row] : columns[entry];
  }

  public Instances toInstances(String relation) {
    Instances data = header.toInstances(relation);
    for (int row = 0; row < weights.length; row++) {
      double[] cells = Arrays.copyOfRange(values, starts[row], starts[row + 1]);
      for (int i = 0; i < cells.length; i++) {
        cells[i] = Dates.toWeka(data.attribute(column(row, starts[row] + i)), cells[i]);
      }
      if (columns == null) {
        data.add(new DenseInstance(weights[row], cells));
      } else {
        int[] indices = Arrays.copyOfRange(columns, starts[row], starts[row + 1]);
        data.add(new SparseInstance(weights[row], cells, indices, header.width()));
      }
    }
    return data;
  }

  /** A row as an instance of a data set that has these columns and then a class. */
  public Instance instance(int row, double classValue, Instances problem, boolean sparse) {
    int count = starts[row + 1] - starts[row];
    int width = header.width();
    double[] entries = Arrays.copyOfRange(values, starts[row], starts[row + 1] + 1);
    entries[count] = classValue;
    int[] indices = new int[count + 1];
    Arrays.setAll(indices, entry -> entry < count ? column(row, starts[row] + entry) : width);
    Instance instance = new SparseInstance(weights[row], entries, indices, width + 1);
    if (!sparse) {
      instance = new DenseInstance(weights[row], instance.toDoubleArray());
    }
    instance.setDataset(problem);
    return instance;
  }
}
