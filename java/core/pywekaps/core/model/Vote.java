package pywekaps.core.model;

import java.util.Arrays;
import pywekaps.core.member.Member;
import pywekaps.core.table.Table;

/** A label's share of the votes of the members that know it. */
class Vote implements Combiner {
  private final WekaMember[] members;
  private final int[] membersKnowing;

  Vote(Fields[] stored, int labelCount) {
    members = Arrays.stream(stored).map(WekaMember::new).toArray(WekaMember[]::new);
    membersKnowing = new int[labelCount];
    for (WekaMember member : members) {
      for (int label : member.labels) {
        membersKnowing[label]++;
      }
    }
  }

  @Override
  public Scores combine(Table row) throws Exception {
    double[] sums = new double[membersKnowing.length];
    for (WekaMember member : members) {
      add(sums, member, member.trained.reader(row));
    }
    normalise(sums);
    return new Scores(sums);
  }

  void add(double[] sums, WekaMember member, Member.Reader answers) throws Exception {
    member.addVote(sums, answers.classify(0), 1);
  }

  void normalise(double[] sums) {
    Arrays.setAll(sums, label -> sums[label] / Math.max(membersKnowing[label], 1));
  }
}
