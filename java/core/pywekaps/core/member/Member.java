package pywekaps.core.member;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.stream.IntStream;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;

/** A trained single-label classifier. Any number of threads may use it. */
public interface Member {
  /** Predicts rows of one table, on one thread. */
  interface Reader {
    int classify(int row) throws Exception;

    double[] distribution(int row) throws Exception;
  }

  int classCount();

  Reader reader(Table table);

  /** Whether both prepare a row in the same way, so that {@link #readerBeside} may share that. */
  default boolean preparesRowsAs(Member other) {
    return false;
  }

  /** A reader that does not prepare again the row that the other was last asked about. */
  default Reader readerBeside(Reader other) {
    throw new UnsupportedOperationException();
  }

  /** The positions of these rows, in the order in which they are classified soonest. */
  default int[] bestOrder(Table table, int[] rows) {
    return IntStream.range(0, rows.length).toArray();
  }

  /** "fast", "stock", or "constant" when there was only one class to learn. */
  String engine();

  /** Whether it is saved with any training row's features, as a kernel SVM or IBk is. */
  default boolean holdsRows() throws Exception {
    return false;
  }

  /** The same classifier, which is saved with its training rows if that makes it smaller. */
  default Member savedWithRows() {
    return this;
  }

  /** A Weka classifier to look at, whose classes have these names. */
  Classifier asClassifier(Header header, String[] classNames) throws Exception;

  void write(DataOutputStream out) throws IOException;
}
