package pywekaps.core.filter;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Table;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.filters.Filter;

/** A trained Weka filter, or one for each label, and the columns that are taken from them. */
public final class TrainedFilter {
  private static final int ROWS_OF_A_COPY = 1000;

  private final Filter[] filters;

  /** Of the class that the filters expect after the features; 0 if they expect none. */
  private final int classCount;

  private final String[] names;

  /** For each column: its filter, and its place in that one's output. */
  private final int[][] sources;

  // A filter keeps the texts that pass through it, so copies do the work, each for some rows.
  private Filter[] copies;
  private int rowsLeft;

  TrainedFilter(Filter[] filters, int classCount, String[] names, int[][] sources) {
    this.filters = filters;
    this.classCount = classCount;
    this.names = names;
    this.sources = sources;
  }

  /** The same, with only these of its columns. */
  public TrainedFilter keeping(int[] columns) {
    return new TrainedFilter(
        filters, classCount, Arrays.stream(columns).mapToObj(c -> names[c]).toArray(String[]::new),
        Arrays.stream(columns).mapToObj(c -> sources[c]).toArray(int[][]::new));
  }

  /** Its columns, with no rows. */
  public Table header() {
    List<Instances> formats = new ArrayList<>();
    for (Filter filter : filters) {
      formats.add(filter.getOutputFormat());
    }
    return Table.of(joined(formats), false);
  }

  public Job<Table> applying(Table table) {
    return new Job<>(() -> Table.of(apply(table), false));
  }

  public synchronized Instances apply(Table table) throws Exception {
    if (rowsLeft <= 0) {
      copies = (Filter[]) JavaObjects.copy(filters, part -> part);
    }
    int left = (rowsLeft <= 0 ? ROWS_OF_A_COPY : rowsLeft) - table.weights.length;
    rowsLeft = 0; // Until they are through, since a copy that fails keeps half a batch.
    List<Instances> outputs = new ArrayList<>();
    for (Filter copy : copies) {
      outputs.add(Filter.useFilter(Training.rows(table, null, classCount), copy));
    }
    rowsLeft = left;
    return joined(outputs);
  }

  Instances joined(List<Instances> outputs) {
    ArrayList<Attribute> columns = new ArrayList<>();
    for (int column = 0; column < names.length; column++) {
      Attribute made = outputs.get(sources[column][0]).attribute(sources[column][1]);
      columns.add(made.copy(names[column]));
    }
    Instances joined = new Instances("filtered", columns, outputs.get(0).size());
    for (int row = 0; row < outputs.get(0).size(); row++) {
      double[][] made = new double[outputs.size()][];
      for (int filter = 0; filter < made.length; filter++) {
        made[filter] = outputs.get(filter).get(row).toDoubleArray();
      }
      double[] values = Arrays.stream(sources).mapToDouble(each -> made[each[0]][each[1]]).toArray();
      Instance first = outputs.get(0).get(row);
      joined.add(first instanceof SparseInstance ? new SparseInstance(1, values) : new DenseInstance(1, values));
    }
    return joined;
  }

  public byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    JavaObjects.write(out, filters);
    out.writeInt(classCount);
    Wire.writeTexts(out, names);
    for (int[] source : sources) {
      Wire.writeInts(out, source);
    }
    return bytes.toByteArray();
  }

  /** {@code allowed} adds to the allow-list of {@link JavaObjects}. */
  public static TrainedFilter fromBytes(byte[] bytes, String... allowed) throws Exception {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    try {
      Filter[] filters = (Filter[]) new JavaObjects(allowed).read(in);
      int classCount = in.readInt();
      String[] names = Wire.readTexts(in);
      int[][] sources = new int[names.length][];
      for (int column = 0; column < sources.length; column++) {
        sources[column] = Wire.readInts(in);
      }
      return new TrainedFilter(filters, classCount, names, sources);
    } catch (IOException | RuntimeException fault) {
      throw new UserError("its filter is damaged (" + fault + "). Copy or train it again.");
    }
  }
}
