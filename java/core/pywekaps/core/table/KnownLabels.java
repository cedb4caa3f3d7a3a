package pywekaps.core.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import weka.core.Attribute;

/** The labels of a table's rows, some of which a link of a chain gets as its first columns. */
public final class KnownLabels {
  private final String[] names;

  /** Row by row, 1 where a label is on. */
  private final byte[] on;

  public KnownLabels(String[] names, byte[] on) {
    this.names = names;
    this.on = on;
  }

  public Header before(Header features, int[] chosen) {
    int[] kinds = new int[chosen.length + features.width()];
    int[] counts = new int[kinds.length];
    Arrays.fill(kinds, Attribute.NOMINAL);
    Arrays.fill(counts, 2);
    Set<String> taken = new HashSet<>();
    for (int column = 0; column < features.width(); column++) {
      kinds[chosen.length + column] = features.kinds[column];
      counts[chosen.length + column] = features.counts[column];
      taken.add(features.name(column));
    }
    List<String> texts = new ArrayList<>();
    for (int label : chosen) {
      String name = names[label];
      while (!taken.add(name)) {
        name += "_";
      }
      texts.addAll(List.of(name, "0", "1"));
    }
    texts.addAll(Arrays.asList(features.texts));
    return new Header(kinds, counts, texts.toArray(new String[0]));
  }

  public Table before(Table table, int[] chosen) {
    return before(table, chosen, before(table.header, chosen));
  }

  /** With a header that was made earlier, for these columns. */
  public Table before(Table table, int[] chosen, Header header) {
    boolean sparse = table.columns != null;
    int rowCount = table.weights.length;
    int[] starts = new int[rowCount + 1];
    int room = Math.toIntExact(table.values.length + (long) rowCount * chosen.length);
    int[] columns = sparse ? new int[room] : null;
    double[] values = new double[room];
    int size = 0;
    for (int row = 0; row < rowCount; row++) {
      for (int place = 0; place < chosen.length; place++) {
        values[size] = on[row * names.length + chosen[place]];
        if (!sparse) {
          size++;
        } else if (values[size] != 0) {
          columns[size++] = place;
        }
      }
      for (int entry = table.starts[row]; entry < table.starts[row + 1]; entry++) {
        if (sparse) {
          columns[size] = chosen.length + table.columns[entry];
        }
        values[size++] = table.values[entry];
      }
      starts[row + 1] = size;
    }
    if (sparse) {
      columns = Arrays.copyOf(columns, size);
      values = Arrays.copyOf(values, size);
    }
    return new Table(header, starts, columns, values, table.weights);
  }
}
