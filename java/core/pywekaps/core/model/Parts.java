package pywekaps.core.model;

import pywekaps.core.runtime.UserError;

/** The twin that each tag stands for. */
final class Parts {
  private Parts() {}

  static Encoder encoder(Fields part) throws Exception {
    switch (part.tag) {
      case "filter":
        return new FilterEncoder(part);
      case "text":
        return new TextEncoder(part);
      case "dates":
        return new DateEncoder();
      case "scaling":
        return new Scaling(part);
      default:
        throw tooNew();
    }
  }

  static Combiner combiner(Fields part, Fields[] members, int labelCount) throws UserError {
    switch (part.tag) {
      case "vote":
        return new Vote(members, labelCount);
      case "vote_share":
        return new VoteShare(members, labelCount);
      case "soft_vote":
        return new SoftVote(members, labelCount);
      case "chains":
        return new Chains(members, labelCount);
      case "class_distribution":
        return new ClassDistribution(members, labelCount);
      case "mixture":
        return new Mixture(part, experts(members));
      default:
        throw tooNew();
    }
  }

  private static Expert[] experts(Fields[] parts) throws UserError {
    Expert[] experts = new Expert[parts.length];
    for (int i = 0; i < parts.length; i++) {
      experts[i] = expert(parts[i]);
    }
    return experts;
  }

  private static Expert expert(Fields part) throws UserError {
    switch (part.tag) {
      case "linear":
        return new Linear(part);
      case "trees":
        return new Trees(part);
      case "pairs":
        return new Pairs(part);
      case "kernel":
        return new Kernel(part, experts(part.list("heads", Fields[].class)));
      default:
        throw tooNew();
    }
  }

  static Rule rule(Fields part) throws UserError {
    switch (part.tag) {
      case "threshold":
        return new Threshold(part);
      case "top_labels":
        return new TopLabels(part);
      case "winning_class":
        return new WinningClass();
      case "best_expected":
        return new BestExpected(part);
      default:
        throw tooNew();
    }
  }

  static UserError tooNew() {
    return new UserError(
        "This model is from a newer pyweka_ps. Upgrade it, and run `pyweka-ps meka install`.");
  }
}
