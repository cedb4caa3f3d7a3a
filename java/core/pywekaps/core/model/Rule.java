package pywekaps.core.model;

/** Gives 1 for each label that is predicted, and 0 for the others. */
interface Rule {
  double[] decide(Scores scores);
}
