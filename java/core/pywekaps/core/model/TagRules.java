package pywekaps.core.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What may stand together in an answer: parents with their children, and tags that are alone. */
final class TagRules {
  private final int[] parents;
  private final Set<Integer> needChild;
  private final Set<Integer> alone;

  TagRules(Fields stored) {
    parents = stored.ints("parents");
    needChild = Arrays.stream(stored.ints("need_child")).boxed().collect(Collectors.toSet());
    alone = Arrays.stream(stored.ints("alone")).boxed().collect(Collectors.toSet());
  }

  /** Raises each parent's score to its children's. */
  void close(double[] scores) {
    for (int label = 0; label < scores.length; label++) {
      for (int above : path(label)) {
        scores[above] = Math.max(scores[above], scores[label]);
      }
    }
  }

  /** From the likeliest, each lowest label joins with its ancestors, unless one is alone. */
  double[] mended(double[] chosen, double[] scores) {
    boolean[] isEnd = ends(chosen, scores);
    List<Integer> kept = new ArrayList<>();
    for (int end : Scores.bestFirst(scores)) {
      if (isEnd[end] && path(end).stream().noneMatch(one -> clashes(one, kept))) {
        kept.addAll(path(end));
      }
    }
    double[] mended = new double[chosen.length];
    kept.forEach(label -> mended[label] = 1);
    return mended;
  }

  /** The chosen labels with no chosen one below them, or the children that those need. */
  private boolean[] ends(double[] chosen, double[] scores) {
    boolean[] isAbove = new boolean[chosen.length];
    for (int label = 0; label < chosen.length; label++) {
      if (chosen[label] == 1) {
        path(label).stream().skip(1).forEach(above -> isAbove[above] = true);
      }
    }
    boolean[] isEnd = new boolean[chosen.length];
    for (int label = 0; label < chosen.length; label++) {
      if (chosen[label] == 1 && !isAbove[label]) {
        int end = label;
        while (needChild.contains(end)) {
          end = likeliestChild(end, scores);
        }
        isEnd[end] = true;
      }
    }
    return isEnd;
  }

  private int likeliestChild(int parent, double[] scores) {
    int best = -1;
    for (int label = 0; label < parents.length; label++) {
      if (parents[label] == parent && (best < 0 || scores[label] > scores[best])) {
        best = label;
      }
    }
    return best;
  }

  private boolean clashes(int one, List<Integer> others) {
    for (int other : others) {
      boolean areRelated = path(one).contains(other) || path(other).contains(one);
      if (!areRelated && (alone.contains(one) || alone.contains(other))) {
        return true;
      }
    }
    return false;
  }

  /** The label, and then its ancestors. */
  private List<Integer> path(int label) {
    List<Integer> path = new ArrayList<>();
    for (int at = label; at >= 0; at = parents[at]) {
      path.add(at);
    }
    return path;
  }
}
