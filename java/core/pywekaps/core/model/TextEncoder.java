package pywekaps.core.model;

import java.util.Arrays;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.core.Attribute;

/** Takes every text column out, and adds a feature for each term after the other columns. */
final class TextEncoder implements Encoder {
  private final Vocabulary[] vocabularies;
  private volatile Header header;

  TextEncoder(Fields part) {
    Fields[] stored = part.list("vocabularies", Fields[].class);
    vocabularies = Arrays.stream(stored).map(Vocabulary::new).toArray(Vocabulary[]::new);
  }

  /** It comes first, so its row is dense. */
  @Override
  public Table encode(Table row) {
    RowBuilder encoded = new RowBuilder();
    int next = 0;
    for (int column = 0; column < row.header.width(); column++) {
      if (row.header.kinds[column] != Attribute.STRING) {
        encoded.add(next++, row.values[column]);
      }
    }
    for (Vocabulary each : vocabularies) {
      each.encode(row.header.values(each.column).get(0), next, encoded);
      next += each.terms.length;
    }
    if (header == null) {
      header = header(row.header);
    }
    return encoded.build(header);
  }

  private Header header(Header given) {
    HeaderBuilder columns = new HeaderBuilder();
    for (int column = 0; column < given.width(); column++) {
      if (given.kinds[column] != Attribute.STRING) {
        columns.copy(given, column);
      }
    }
    for (Vocabulary each : vocabularies) {
      for (String term : each.terms) {
        columns.addNumeric(given.name(each.column) + ": " + each.unit + " '" + term + "'");
      }
    }
    return columns.build();
  }
}
