package pywekaps.core.smo;

/**
 * Finds the class with the most pairwise votes, the lowest on a tie, without playing every pair.
 * The most votes are the fewest losses, and a few losses are enough to rule a class out.
 */
final class Tournament {
  interface Referee {
    /** The winner of a pair of different classes. */
    int winner(int one, int other);
  }

  private final Referee referee;

  /** For each class, one that beat it in the knock-out, or -1. */
  private final int[] beatenBy;

  Tournament(int classCount, Referee referee) {
    this.referee = referee;
    beatenBy = new int[classCount];
  }

  int winner() {
    int best = knockOut();
    int fewest = losses(best, best, beatenBy.length);
    for (int rival = 0; fewest > 0 && rival < beatenBy.length; rival++) {
      if (beatenBy[rival] >= 0) {
        int allowed = rival < best ? fewest : fewest - 1;
        int losses = losses(rival, best, allowed);
        if (losses <= allowed) {
          best = rival;
          fewest = losses;
        }
      }
    }
    return best;
  }

  private int knockOut() {
    int champion = 0;
    for (int challenger = 1; challenger < beatenBy.length; challenger++) {
      int winner = referee.winner(champion, challenger);
      beatenBy[champion + challenger - winner] = winner;
      champion = winner;
    }
    beatenBy[champion] = -1;
    return champion;
  }

  /** Counts a class's losses, starting with the favourite, and gives up past {@code allowed}. */
  private int losses(int player, int favourite, int allowed) {
    int losses = beatenBy[player] < 0 ? 0 : 1;
    for (int turn = 0; losses <= allowed && turn < beatenBy.length; turn++) {
      int opponent = turn == 0 ? favourite : turn <= favourite ? turn - 1 : turn;
      boolean played = opponent == beatenBy[player] || player == beatenBy[opponent];
      if (opponent != player && !played && referee.winner(player, opponent) == opponent) {
        losses++;
      }
    }
    return losses;
  }
}
