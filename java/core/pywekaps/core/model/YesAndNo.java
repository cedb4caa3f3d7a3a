package pywekaps.core.model;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The spellings of yes and no. Python's data/columns/_categories.py has the same words. */
final class YesAndNo {
  private static final Set<String> YES = Set.of("yes", "y", "true", "t", "1", "1.0");
  private static final Set<String> NO = Set.of("no", "n", "false", "f", "0", "0.0");
  private static final List<Set<String>> FAMILIES =
      List.of(
          Set.of("yes", "no", "y", "n", "true", "false"),
          Set.of("true", "false", "t", "f"),
          Set.of("1", "0", "1.0", "0.0"));
  private static final Set<String> NOT_AVAILABLE =
      Set.of("", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "\\n", "none", "-");

  private YesAndNo() {}

  /** Whether a column's values say nothing but yes and no. */
  static boolean describes(List<String> values) {
    Set<String> words =
        values.stream()
            .map(YesAndNo::folded)
            .filter(word -> !NOT_AVAILABLE.contains(word))
            .collect(Collectors.toSet());
    return FAMILIES.stream().anyMatch(family -> family.containsAll(words));
  }

  static boolean meanTheSame(String one, String other) {
    List<String> both = List.of(folded(one), folded(other));
    return YES.containsAll(both) || NO.containsAll(both);
  }

  private static String folded(String value) {
    return value.strip().toLowerCase(Locale.ROOT);
  }
}
