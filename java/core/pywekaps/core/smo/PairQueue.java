package pywekaps.core.smo;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Hands out a problem's pairs. Stock SMO shuffles them all from one generator, so the shuffles are
 * drawn here in its order, whichever thread then trains them.
 */
final class PairQueue {
  /** Small pairs go out in batches of about this many rows, to keep threads off the lock. */
  private static final int ROWS_PER_BATCH = 256;

  static final class Task {
    final int index;
    final int first;
    final int second;
    final int[] rows;

    private Task(int index, int first, int second, int[] rows) {
      this.index = index;
      this.first = first;
      this.second = second;
      this.rows = rows;
    }
  }

  private final int[][] rowsOfClass;
  private final Random random;
  private int first;
  private int second = 1;
  private int index;

  PairQueue(int[][] rowsOfClass, int seed) {
    random = new Random(seed);
    this.rowsOfClass = rowsOfClass;
  }

  /** The next pairs; none when all are handed out. */
  synchronized List<Task> take() {
    List<Task> batch = new ArrayList<>();
    for (int rows = 0; rows < ROWS_PER_BATCH && second < rowsOfClass.length; ) {
      Task task = new Task(index++, first, second, shuffled(first, second));
      batch.add(task);
      rows += task.rows.length;
      if (++second == rowsOfClass.length) {
        second = ++first + 1;
      }
    }
    return batch;
  }

  /** A pair drawn at random, to estimate sizes. It spoils the queue for training. */
  Task sample() {
    int one = random.nextInt(rowsOfClass.length);
    int other = (one + 1 + random.nextInt(rowsOfClass.length - 1)) % rowsOfClass.length;
    return new Task(-1, one, other, shuffled(one, other));
  }

  private int[] shuffled(int one, int other) {
    int[] head = rowsOfClass[one];
    int[] tail = rowsOfClass[other];
    int[] rows = Arrays.copyOf(head, head.length + tail.length);
    System.arraycopy(tail, 0, rows, head.length, tail.length);
    for (int left = rows.length; left > 1; left--) {
      int drawn = random.nextInt(left);
      int row = rows[drawn];
      rows[drawn] = rows[left - 1];
      rows[left - 1] = row;
    }
    return rows;
  }
}
