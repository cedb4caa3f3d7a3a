package pywekaps.core.member;

import java.util.Arrays;

/** A single-label problem: rows of a table, which may repeat, and the class of each. */
public final class Problem {
  public final int[] rows;
  public final int[] classes;
  public final int classCount;

  /** Null where the classes have only their numbers. */
  public final String[] classNames;

  /** Every class must have a row, and every row a weight above 0. */
  public Problem(int[] rows, int[] classes, int classCount) {
    this(rows, classes, classCount, null);
  }

  /** The classes that a data set declares. Some may have no row. */
  public Problem(int[] rows, int[] classes, String[] classNames) {
    this(rows, classes, classNames.length, classNames);
  }

  private Problem(int[] rows, int[] classes, int classCount, String[] classNames) {
    this.rows = rows;
    this.classes = classes;
    this.classCount = classCount;
    this.classNames = classNames;
  }

  /** For each class, the positions of its rows in this problem, in order. */
  public int[][] rowsByClass() {
    int[] sizes = new int[classCount];
    for (int label : classes) {
      sizes[label]++;
    }
    int[][] rowsOfClass = new int[sizes.length][];
    Arrays.setAll(rowsOfClass, label -> new int[sizes[label]]);
    for (int row = classes.length - 1; row >= 0; row--) {
      rowsOfClass[classes[row]][--sizes[classes[row]]] = row;
    }
    return rowsOfClass;
  }

  public long pairCount() {
    return (long) classCount * (classCount - 1) / 2;
  }
}
