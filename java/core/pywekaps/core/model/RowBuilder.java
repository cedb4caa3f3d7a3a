package pywekaps.core.model;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;

/** Collects one sparse row, by ascending column. */
final class RowBuilder {
  private final IntStream.Builder columns = IntStream.builder();
  private final DoubleStream.Builder values = DoubleStream.builder();

  void add(int column, double value) {
    if (value != 0) {
      columns.add(column);
      values.add(value);
    }
  }

  Table build(Header header) {
    int[] filled = columns.build().toArray();
    int[] starts = {0, filled.length};
    return new Table(header, starts, filled, values.build().toArray(), new double[] {1});
  }
}
