package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import pywekaps.core.runtime.Wire;

/** A non-linear SVM: its support vectors in the order that Weka sums them. */
final class KernelPair extends Pair {
  final int[] supports;
  final double[] coefficients;

  KernelPair(double bias, int[] supports, double[] coefficients) {
    super(bias);
    this.supports = supports;
    this.coefficients = coefficients;
  }

  @Override
  double output(Vector x) {
    double sum = 0;
    for (int i = 0; i < supports.length; i++) {
      sum += coefficients[i] * x.kernel[supports[i]];
    }
    return sum - bias;
  }

  @Override
  long bytes() {
    return 72 + 12L * supports.length;
  }

  @Override
  void write(DataOutputStream out) throws IOException {
    out.writeDouble(bias);
    Wire.writeInts(out, supports);
    Wire.writeDoubles(out, coefficients);
  }

  static KernelPair read(DataInputStream in, int pointCount) throws IOException {
    KernelPair pair = new KernelPair(in.readDouble(), Wire.readInts(in), Wire.readDoubles(in));
    Wire.require(pair.supports.length == pair.coefficients.length);
    Wire.require(Arrays.stream(pair.supports).allMatch(point -> point >= 0 && point < pointCount));
    return pair;
  }
}
