package pywekaps.core.model;

import pywekaps.core.member.Member;

/** A Weka classifier, the labels that it knows, and each class's places among those. */
final class WekaMember {
  final Member trained;
  final int[] labels;
  private final int[][] table;

  WekaMember(Fields part) {
    trained = part.get("trained", Member.class);
    labels = part.ints("labels");
    table = part.list("table", int[][].class);
  }

  void addVote(double[] sums, int votedClass, double vote) {
    for (int place : table[votedClass]) {
      sums[labels[place]] += vote;
    }
  }
}
