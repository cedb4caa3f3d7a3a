package pywekaps.core.model;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.core.Attribute;

/** A date counts as a number, and adds its month, weekday and hour in UTC as last columns. */
final class DateEncoder implements Encoder {
  private static final double HOUR = 3_600_000;
  private static final double DAY = 24 * HOUR;
  private static final List<String> WEEKDAYS =
      List.of("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun");

  /** The last header that came in, and the one that went out for it. */
  private volatile Map.Entry<Header, Header> headers;

  @Override
  public Table encode(Table row) {
    RowBuilder encoded = new RowBuilder();
    double[] values = new double[row.header.width()];
    for (int entry = 0; entry < row.values.length; entry++) {
      values[row.column(0, entry)] = row.values[entry];
      encoded.add(row.column(0, entry), row.values[entry]);
    }
    int next = values.length;
    for (int column : dates(row.header)) {
      for (double part : calendar(values[column])) {
        encoded.add(next++, part);
      }
    }
    Map.Entry<Header, Header> last = headers;
    if (last == null || last.getKey() != row.header) {
      last = Map.entry(row.header, header(row.header));
      headers = last;
    }
    return encoded.build(last.getValue());
  }

  private static int[] dates(Header given) {
    return IntStream.range(0, given.width())
        .filter(column -> given.kinds[column] == Attribute.DATE)
        .toArray();
  }

  private static double[] calendar(double milliseconds) {
    if (Double.isNaN(milliseconds)) {
      return new double[] {Double.NaN, Double.NaN, Double.NaN};
    }
    long days = (long) Math.floor(milliseconds / DAY);
    LocalDate date = LocalDate.ofEpochDay(days);
    double hour = (milliseconds - days * DAY) / HOUR;
    return new double[] {date.getMonthValue(), date.getDayOfWeek().ordinal(), hour};
  }

  private static Header header(Header given) {
    HeaderBuilder columns = new HeaderBuilder();
    for (int column = 0; column < given.width(); column++) {
      if (given.kinds[column] == Attribute.DATE) {
        columns.addNumeric(given.name(column));
      } else {
        columns.copy(given, column);
      }
    }
    for (int column : dates(given)) {
      columns.addNumeric(given.name(column) + ": month");
      columns.add(given.name(column) + ": weekday", Attribute.NOMINAL, WEEKDAYS);
      columns.addNumeric(given.name(column) + ": hour");
    }
    return columns.build();
  }
}
