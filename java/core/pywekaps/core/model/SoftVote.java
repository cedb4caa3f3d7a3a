package pywekaps.core.model;

import pywekaps.core.member.Member;

/** Each member spreads its vote by its class distribution. */
final class SoftVote extends Vote {
  SoftVote(Fields[] members, int labelCount) {
    super(members, labelCount);
  }

  @Override
  void add(double[] sums, WekaMember member, Member.Reader answers) throws Exception {
    double[] shares = answers.distribution(0);
    for (int c = 0; c < shares.length; c++) {
      member.addVote(sums, c, shares[c]);
    }
  }
}
