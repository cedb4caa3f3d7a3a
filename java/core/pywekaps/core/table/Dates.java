package pywekaps.core.table;

import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.DateAttributeInfo;

/** To us a date with no offset is in UTC. Weka reads it in the machine's time zone. */
public final class Dates {
  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");

  private Dates() {}

  /** Our value for one of Weka's. */
  public static double fromWeka(Attribute attribute, double value) {
    return value + offset(attribute, value);
  }

  static double toWeka(Attribute attribute, double value) {
    return value - offset(attribute, value - offset(attribute, value));
  }

  /** What the attribute's own reading of a date lacks of ours; 0 if its text has an offset. */
  private static double offset(Attribute attribute, double value) {
    if (!attribute.isDate() || Double.isNaN(value) || attribute instanceof InUtc) {
      return 0;
    }
    boolean hasOffset = attribute.getDateFormat().replaceAll("'[^']*'", "").matches(".*[XZz].*");
    return hasOffset ? 0 : TimeZone.getDefault().getOffset((long) value);
  }

  /** For reading: in a zone with summer time, some times would not exist. */
  @SuppressWarnings("serial") // Never serialised.
  static final class InUtc extends Attribute {
    InUtc(Attribute date) {
      super(date.name(), date.getDateFormat(), date.index());
      setWeight(date.weight());
      m_AttributeInfo =
          new DateAttributeInfo(date.getDateFormat()) {
            {
              m_DateFormat.setTimeZone(UTC);
            }
          };
    }
  }
}
