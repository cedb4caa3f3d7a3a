package pywekaps.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import pywekaps.core.table.Header;
import weka.core.Attribute;

/** Collects the columns that an encoder gives. */
final class HeaderBuilder {
  private final IntStream.Builder kinds = IntStream.builder();
  private final IntStream.Builder counts = IntStream.builder();
  private final List<String> texts = new ArrayList<>();

  void add(String name, int kind, List<String> values) {
    kinds.add(kind);
    counts.add(values.size());
    texts.add(name);
    texts.addAll(values);
  }

  void addNumeric(String name) {
    add(name, Attribute.NUMERIC, List.of());
  }

  void copy(Header given, int column) {
    add(given.name(column), given.kinds[column], given.values(column));
  }

  Header build() {
    return new Header(
        kinds.build().toArray(), counts.build().toArray(), texts.toArray(new String[0]));
  }
}
