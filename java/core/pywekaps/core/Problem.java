package pywekaps.core;

/** A single-label problem: rows of a table, which may repeat, and the class of each. */
public final class Problem {
  final int[] rows;
  final int[] classes;
  final int classCount;

  /** Every class must have a row, and every row a weight above 0. */
  public Problem(int[] rows, int[] classes, int classCount) {
    this.rows = rows;
    this.classes = classes;
    this.classCount = classCount;
  }

  long pairCount() {
    return (long) classCount * (classCount - 1) / 2;
  }
}
