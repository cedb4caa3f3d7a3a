package pywekaps.core.smo;

import java.io.DataOutputStream;
import java.io.IOException;

/** The trained SVM for one pair of classes. An output above 0 is a vote for the second. */
abstract class Pair {
  final double bias;

  Pair(double bias) {
    this.bias = bias;
  }

  abstract double output(Vector x);

  boolean votesForSecond(Vector x) {
    return output(x) > 0;
  }

  /** The same SVM, in the form that stock SMO has. */
  Pair plain() {
    return this;
  }

  /** About how much memory its plain form holds. */
  abstract long bytes();

  abstract void write(DataOutputStream out) throws IOException;
}
