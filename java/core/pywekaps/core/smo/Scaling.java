package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.IntStream;
import pywekaps.core.runtime.Parallel;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.functions.SMO;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * What SMO does to a row before it learns or predicts: fill missing values, spread nominal values
 * over indicators, and normalise or standardise. Weka's filters visit every cell of a sparse row;
 * this gives the same bits from the stored entries.
 *
 * <p>A <i>column</i> of the table becomes one or more <i>features</i>. Features that normalising
 * makes 0 in every row are dropped, and those left are the <i>axes</i> of a vector.
 */
final class Scaling {
  /** Column c becomes the features from firstFeature[c] up to firstFeature[c + 1]. */
  private final int[] firstFeature;

  private final double[] fill;
  private final double[] shift;

  /** 0 drops the feature. */
  private final double[] divisor;

  private final int[] axis;

  /** The columns that yield something even where a sparse row leaves them out. */
  private final int[] neverSilent;

  final int axisCount;

  private Scaling(int[] firstFeature, double[] fill, double[] shift, double[] divisor) {
    this.firstFeature = firstFeature;
    this.fill = fill;
    this.shift = shift;
    this.divisor = divisor;
    axis = new int[shift.length];
    int count = 0;
    for (int feature = 0; feature < axis.length; feature++) {
      axis[feature] = divisor[feature] == 0 ? -1 : count++;
    }
    axisCount = count;
    neverSilent =
        IntStream.range(0, fill.length)
            .filter(c -> firstFeature[c + 1] - firstFeature[c] > 1 || shift[firstFeature[c]] != 0)
            .toArray();
  }

  static Scaling fit(Table table, int[] rows, int filterType) throws InterruptedException {
    Header header = table.header;
    int[] firstFeature = new int[header.width() + 1];
    for (int column = 0; column < header.width(); column++) {
      boolean spread = header.kinds[column] == Attribute.NOMINAL && header.counts[column] > 2;
      firstFeature[column + 1] = firstFeature[column] + (spread ? header.counts[column] : 1);
    }
    double[] fill = meansAndModes(table, rows);
    double[] shift = new double[firstFeature[header.width()]];
    double[] divisor = new double[shift.length];
    Arrays.fill(divisor, 1);
    Scaling unscaled = new Scaling(firstFeature, fill, shift.clone(), divisor.clone());
    if (filterType == SMO.FILTER_NORMALIZE) {
      unscaled.measureRanges(table, rows, shift, divisor);
    } else if (filterType == SMO.FILTER_STANDARDIZE) {
      unscaled.measureMoments(table, rows, shift, divisor);
    }
    return new Scaling(firstFeature, fill, shift, divisor);
  }

  /**
   * Follows Weka's ReplaceMissingValues filter step for step. Rounding decides a mode between tied
   * weights, so even the order of the sums must be the same.
   */
  private static double[] meansAndModes(Table table, int[] rows) {
    Header header = table.header;
    double total = 0;
    for (int row : rows) {
      total += table.weights[row];
    }
    double[] sum = new double[header.width()];
    double[] known = new double[header.width()];
    double[][] tally = new double[header.width()][];
    for (int column = 0; column < tally.length; column++) {
      known[column] = total;
      if (header.kinds[column] == Attribute.NOMINAL) {
        tally[column] = new double[Math.max(1, header.counts[column])];
        tally[column][0] = total;
      }
    }
    for (int row : rows) {
      double weight = table.weights[row];
      for (int entry = table.starts[row]; entry < table.starts[row + 1]; entry++) {
        int column = table.column(row, entry);
        double value = table.values[entry];
        if (tally[column] == null) {
          if (Double.isNaN(value)) {
            known[column] -= weight;
          } else {
            sum[column] += weight * value;
          }
        } else if (value != 0 || table.columns == null) {
          if (!Double.isNaN(value)) {
            tally[column][(int) value] += weight;
          }
          tally[column][0] -= weight;
        }
      }
    }
    for (int column = 0; column < sum.length; column++) {
      double mean = Utils.gr(known[column], 0) ? sum[column] / known[column] : 0;
      sum[column] = tally[column] == null ? mean : Utils.maxIndex(tally[column]);
    }
    return sum;
  }

  private void measureRanges(Table table, int[] rows, double[] least, double[] range) {
    double[] most = new double[axisCount];
    int[] seen = new int[axisCount];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    Arrays.fill(most, Double.NEGATIVE_INFINITY);
    Vector x = new Vector(axisCount);
    for (int row : rows) {
      apply(table, row, x);
      for (int i = 0; i < x.size; i++) {
        int feature = x.axes[i];
        seen[feature]++;
        if (x.values[i] < least[feature]) {
          least[feature] = x.values[i];
        }
        if (x.values[i] > most[feature]) {
          most[feature] = x.values[i];
        }
      }
    }
    for (int feature = 0; feature < axisCount; feature++) {
      if (seen[feature] < rows.length) {
        least[feature] = Math.min(least[feature], 0);
        most[feature] = Math.max(most[feature], 0);
      }
      range[feature] = most[feature] - least[feature];
    }
  }

  private void measureMoments(Table table, int[] rows, double[] mean, double[] deviation)
      throws InterruptedException {
    ArrayList<Attribute> features = new ArrayList<>();
    for (int feature = 0; feature < axisCount; feature++) {
      features.add(new Attribute(Integer.toString(feature)));
    }
    Instances data = new Instances("features", features, rows.length);
    Vector x = new Vector(axisCount);
    for (int row : rows) {
      apply(table, row, x);
      data.add(new DenseInstance(table.weights[row], x.toDense()));
    }
    for (int feature = 0; feature < axisCount; feature++) {
      Parallel.stopIfCancelled();
      mean[feature] = data.meanOrMode(feature);
      double spread = Math.sqrt(data.variance(feature));
      deviation[feature] = spread > 0 ? spread : 1;
    }
  }

  /** Writes the row's non-zero scaled values into x. */
  void apply(Table table, int row, Vector x) {
    x.size = 0;
    int next = table.columns == null ? neverSilent.length : 0;
    for (int entry = table.starts[row]; entry < table.starts[row + 1]; entry++) {
      int column = table.column(row, entry);
      for (; next < neverSilent.length && neverSilent[next] <= column; next++) {
        if (neverSilent[next] < column) {
          addColumn(neverSilent[next], 0, x);
        }
      }
      double value = table.values[entry];
      addColumn(column, Double.isNaN(value) ? fill[column] : value, x);
    }
    for (; next < neverSilent.length; next++) {
      addColumn(neverSilent[next], 0, x);
    }
  }

  private void addColumn(int column, double value, Vector x) {
    int first = firstFeature[column];
    int count = firstFeature[column + 1] - first;
    if (count == 1) {
      addFeature(first, value, x);
      return;
    }
    for (int i = 0; i < count; i++) {
      addFeature(first + i, i == (int) value ? 1 : 0, x);
    }
  }

  private void addFeature(int feature, double value, Vector x) {
    if (axis[feature] >= 0) {
      double scaled = (value - shift[feature]) / divisor[feature];
      if (scaled != 0) {
        x.axes[x.size] = axis[feature];
        x.values[x.size++] = scaled;
      }
    }
  }

  /** The number that stock SMO gives each axis. */
  int[] featureOfAxis() {
    return IntStream.range(0, axis.length).filter(feature -> axis[feature] >= 0).toArray();
  }

  String[] featureNames(Header header) {
    String[] names = new String[axis.length];
    for (int column = 0; column < fill.length; column++) {
      int count = firstFeature[column + 1] - firstFeature[column];
      for (int i = 0; i < count; i++) {
        String value = count > 1 ? "=" + header.values(column).get(i) : "";
        names[firstFeature[column] + i] = header.name(column) + value;
      }
    }
    return names;
  }

  void write(DataOutputStream out) throws IOException {
    Wire.writeInts(out, firstFeature);
    Wire.writeDoubles(out, fill);
    Wire.writeDoubles(out, shift);
    Wire.writeDoubles(out, divisor);
  }

  static Scaling read(DataInputStream in) throws IOException {
    return new Scaling(
        Wire.readInts(in), Wire.readDoubles(in), Wire.readDoubles(in), Wire.readDoubles(in));
  }
}
