package pywekaps.core.model;

import pywekaps.core.runtime.UserError;

/** The twin that each tag stands for. */
final class Parts {
  private Parts() {}

  static Encoder encoder(Fields part) throws UserError {
    switch (part.tag) {
      case "text":
        return new TextEncoder(part);
      case "dates":
        return new DateEncoder();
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
      default:
        throw tooNew();
    }
  }

  static UserError tooNew() {
    return new UserError(
        "This model is from a newer pyweka_ps. Upgrade it, and run `pyweka-ps meka install`.");
  }
}
