package pywekaps.core.model;

import pywekaps.core.filter.TrainedFilter;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.core.Instance;
import weka.core.Instances;

/** The twin of Python's FilterEncoder. Both run the same TrainedFilter. */
final class FilterEncoder implements Encoder {
  private final TrainedFilter filter;

  FilterEncoder(Fields part) throws Exception {
    filter = TrainedFilter.fromBytes(part.get("filter", byte[].class), "*");
  }

  /** As a Binding gives it: dense, and with its own text as the only value of a string column. */
  @Override
  public Table encode(Table row) throws Exception {
    Instance made = filter.apply(row).get(0);
    Instances columns = made.dataset().stringFreeStructure();
    double[] values = made.toDoubleArray();
    for (int column = 0; column < values.length; column++) {
      if (columns.attribute(column).isString()) {
        boolean isMissing = made.isMissing(column);
        columns.attribute(column).addStringValue(isMissing ? "" : made.stringValue(column));
        values[column] = isMissing ? Double.NaN : 0;
      }
    }
    return Table.ofRow(Header.of(columns), values);
  }
}
