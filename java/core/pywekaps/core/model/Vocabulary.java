package pywekaps.core.model;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The terms of one column, by one way of cutting it. */
final class Vocabulary {
  private static final String SPACES = "\\x00-\\x20\\x7f-\\xa0\\u2028\\u2029\\u200b\\ufeff";
  private static final String STANDALONE =
      "!-/:-@\\[-^`{-~\\xa1-\\xbf\\xd7\\xf7\\u060c\\u061b\\u061f\\u0964\\u0965"
          + "\\u2010-\\u2027\\u2030-\\u2bff\\ufe00-\\ufe0f\\x{1f000}-\\x{1faff}"
          + "\\u2e00-\\u9fff\\x{20000}-\\x{3ffff}";
  private static final Pattern CHUNK = Pattern.compile("[^" + SPACES + "]+");
  private static final Pattern WORD =
      Pattern.compile("[^" + SPACES + STANDALONE + "]+|[" + STANDALONE + "]");
  private static final Pattern UNSPACED_RUN =
      Pattern.compile("[\\u0e00-\\u0fff\\u1000-\\u109f\\u1780-\\u17ff]+");

  final int column;
  final String unit;
  final String[] terms;
  private final double[] rarities;
  private final Map<String, Integer> places = new HashMap<>();

  Vocabulary(Fields part) {
    column = part.count("column");
    unit = part.get("unit", String.class);
    terms = part.list("terms", String[].class);
    rarities = part.doubles("rarities");
    for (String term : terms) {
      places.put(term, places.size());
    }
  }

  /** Adds the text's features to a row in which the first term is the column {@code first}. */
  void encode(String text, int first, RowBuilder row) {
    String lower = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    Map<Integer, Double> weights = new TreeMap<>();
    for (String term : cut(lower.replace('ς', 'σ'))) {
      if (places.containsKey(term)) {
        weights.merge(places.get(term), 1.0, Double::sum);
      }
    }
    weights.replaceAll((place, count) -> (1 + Math.log(count)) * rarities[place]);
    double length = Math.sqrt(weights.values().stream().reduce(0.0, (sum, w) -> sum + w * w));
    weights.forEach((place, weight) -> row.add(first + place, weight / length));
  }

  private List<String> cut(String text) {
    List<String> pieces =
        (unit.equals("words") || unit.equals("phrases") ? WORD : CHUNK)
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toList());
    if (unit.equals("value")) {
      return List.of(String.join(" ", pieces));
    }
    List<String> found = new ArrayList<>();
    for (int i = 0; i < pieces.size(); i++) {
      if (unit.equals("letters")) {
        addLetterRuns(pieces.get(i), found);
      } else {
        found.add(pieces.get(i));
        if (i > 0 && unit.equals("phrases")) {
          found.add(pieces.get(i - 1) + " " + pieces.get(i));
        }
      }
    }
    if (unit.equals("words")) {
      UNSPACED_RUN.matcher(text).results().forEach(run -> addTriples(run.group(), found));
    }
    return found;
  }

  private static void addTriples(String run, List<String> found) {
    for (int start = 0; start + 3 <= run.length(); start++) {
      found.add(" " + run.substring(start, start + 3));
    }
  }

  private static void addLetterRuns(String chunk, List<String> found) {
    int[] letters = (" " + chunk + " ").codePoints().toArray();
    for (int size = 2; size <= 5; size++) {
      for (int start = 0; start + size <= letters.length; start++) {
        found.add(new String(letters, start, size));
      }
    }
  }
}
