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

  /** About how much memory this holds. */
  abstract long bytes();

  abstract void write(DataOutputStream out) throws IOException;
}
