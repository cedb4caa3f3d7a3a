package pywekaps.core.model;

import pywekaps.core.table.Table;

/** Columns of any kind as numbers of like size. Its dense row needs no header: experts come next. */
final class Scaling implements Encoder {
  private static final int NUMBER = 0;
  private static final int CATEGORY = 1;
  private static final int AMOUNT = 2;
  private static final double HUGE = 1e100;

  private final int[] roles;
  private final int[] starts;
  private final double[] centres;
  private final double[] spreads;
  private final double[] means;
  private final double[] gains;
  private final double[] factors;
  private final double mostDeviations;

  Scaling(Fields part) {
    mostDeviations = part.number("most_deviations");
    roles = part.ints("roles");
    starts = part.ints("starts");
    centres = part.doubles("centres");
    spreads = part.doubles("spreads");
    means = part.doubles("means");
    gains = part.doubles("gains");
    factors = part.doubles("factors");
  }

  @Override
  public Table encode(Table row) {
    double[] cells = new double[roles.length];
    double squares = 0;
    for (int entry = 0; entry < row.values.length; entry++) {
      int column = row.columns == null ? entry : row.columns[entry];
      cells[column] = row.values[entry];
      if (roles[column] == AMOUNT) {
        cells[column] = Double.isNaN(cells[column]) ? 0 : standardised(cells[column], column);
        squares += cells[column] * cells[column];
      }
    }
    double[] features = new double[starts[roles.length]];
    for (int column = 0; column < roles.length; column++) {
      double value = cells[column];
      int place = starts[column];
      if (roles[column] == NUMBER) {
        place += Double.isNaN(value) ? 1 : 0;
        value = Double.isNaN(value) ? 1 : clipped(standardised(value, column), mostDeviations);
      } else if (roles[column] == CATEGORY) {
        place += Double.isNaN(value) ? 0 : (int) value;
        value = Double.isNaN(value) ? 0 : 1;
      } else if (roles[column] == AMOUNT && squares > 0) {
        value /= Math.sqrt(squares);
      }
      features[place] = value * factors[column];
    }
    return Table.ofRow(null, features);
  }

  private double standardised(double value, int column) {
    double size = Math.abs(clipped((value - centres[column]) / spreads[column], HUGE));
    double asinh = Math.log1p(size + size * size / (1 + Math.sqrt(1 + size * size)));
    return (Math.signum(value - centres[column]) * asinh - means[column]) * gains[column];
  }

  static double clipped(double value, double limit) {
    return Math.max(-limit, Math.min(value, limit));
  }
}
