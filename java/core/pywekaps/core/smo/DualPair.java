package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;

/**
 * A linear SVM kept as its support vectors, for pairs that have far fewer of those than weights.
 *
 * <p>Weka adds up its weights step by step, so their last bits differ from the support vectors'
 * sum. A {@link WeightStore} holds each support's point and coefficient, and then those differences.
 * A vote needs them only where the output is too near 0 to be sure of its sign.
 */
final class DualPair extends Pair {
  /** Lets tests have this form on small problems. */
  private static final String ALWAYS_PROPERTY = "pywekaps.alwaysDual";

  private static final int LEAST_CLASSES = 256;

  /** A term of a dot product costs about this much less than a weight that is not in the cache. */
  private static final int TERMS_PER_WEIGHT = 16;

  /** Past this, the terms of an output could overflow. */
  private static final double LARGEST_REACH = 1e150;

  private final Points points;
  private final LongBuffer words;
  private final int supportsAt;
  private final int correctionsAt;
  private final int end;

  /** For a vector x, two ways to the output differ by less than doubt * (1 + |x|). */
  private final double doubt;

  private DualPair(
      double bias, Points points, LongBuffer words, int supportsAt, int supports, double doubt) {
    super(bias);
    this.points = points;
    this.words = words;
    this.supportsAt = supportsAt;
    this.doubt = doubt;
    correctionsAt = supportsAt + 2 * supports;
    end = words.position();
  }

  /** Whether this form is the smaller, and a row's dot products with all points pay their way. */
  static boolean suits(Points points, int classCount) {
    double rowsInAPair = 2.0 * points.count / classCount;
    return Boolean.getBoolean(ALWAYS_PROPERTY)
        || classCount >= LEAST_CLASSES
            && rowsInAPair < Math.min(points.axisCount / 4.0, 2 * points.length)
            && points.crowding < TERMS_PER_WEIGHT * classCount;
  }

  @Override
  boolean votesForSecond(Vector x) {
    double sum = 0;
    for (int at = supportsAt; at < correctionsAt; at += 2) {
      sum += Double.longBitsToDouble(words.get(at + 1)) * x.kernel[(int) words.get(at)];
    }
    boolean sure = Math.abs(sum - bias) > doubt * (1 + x.norm);
    return sure ? sum > bias : super.votesForSecond(x);
  }

  @Override
  double output(Vector x) {
    // Ties can be common, so only x's own axes are cleared. The others hold nonsense, unread.
    double[] weights = x.scratch();
    for (int i = 0; i < x.size; i++) {
      weights[x.axes[i]] = 0;
    }
    addWeights(weights);
    double sum = 0;
    for (int i = 0; i < x.size; i++) {
      sum += x.values[i] * weights[x.axes[i]];
    }
    return Double.isNaN(sum) ? plain().output(x) : sum - bias;
  }

  /** Puts Weka's weight on each axis that holds 0. */
  private void addWeights(double[] weights) {
    for (int at = supportsAt; at < correctionsAt; at += 2) {
      points.addTo(weights, Double.longBitsToDouble(words.get(at + 1)), (int) words.get(at));
    }
    ByteBuffer corrections = ByteBuffer.allocate(Long.BYTES * (end - correctionsAt));
    for (int at = correctionsAt; at < end; at++) {
      corrections.putLong(words.get(at));
    }
    corrections.flip();
    for (long axis = -1, gap; (gap = getNumber(corrections)) != 0; ) {
      axis += gap;
      long bits = Double.doubleToRawLongBits(weights[(int) axis]) + getNumber(corrections);
      weights[(int) axis] = Double.longBitsToDouble(bits);
    }
  }

  @Override
  Pair plain() {
    double[] weights = new double[points.axisCount];
    addWeights(weights);
    return LinearPair.of(bias, weights);
  }

  @Override
  long bytes() {
    return plain().bytes();
  }

  @Override
  void write(DataOutputStream out) throws IOException {
    out.writeDouble(bias);
    out.writeDouble(doubt);
    out.writeInt((correctionsAt - supportsAt) / 2);
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * (end - supportsAt));
    bytes.asLongBuffer().put(words.duplicate().position(supportsAt).limit(end));
    Wire.writeBytes(out, bytes.array());
  }

  static DualPair read(DataInputStream in, Points points, WeightStore store)
      throws IOException, UserError {
    double bias = in.readDouble();
    double doubt = in.readDouble();
    int supports = Wire.readCount(in);
    LongBuffer stored = ByteBuffer.wrap(Wire.readBytes(in)).asLongBuffer();
    Wire.require(2L * supports < stored.limit());
    for (int n = 0; n < supports; n++) {
      Wire.require(stored.get(2 * n) >= 0 && stored.get(2 * n) < points.count);
    }
    LongBuffer words = store.roomFor(stored.limit());
    int supportsAt = words.position();
    return new DualPair(bias, points, words.put(stored), supportsAt, supports, doubt);
  }

  /** Seven bits to a byte, lowest first, with the sign moved to the lowest bit. */
  private static void putNumber(ByteBuffer bytes, long number) {
    long left = number << 1 ^ number >> 63;
    for (; left >>> 7 != 0; left >>>= 7) {
      bytes.put((byte) (left | 0x80));
    }
    bytes.put((byte) left);
  }

  private static long getNumber(ByteBuffer bytes) {
    long number = 0;
    for (int shift = 0, next = -1; next < 0; shift += 7) {
      next = bytes.get();
      number |= (next & 0x7FL) << shift;
    }
    return number >>> 1 ^ -(number & 1);
  }

  /** Packs pairs on one thread. */
  static final class Packer {
    private static final int MOST_BYTES_OF_A_CORRECTION = 15;

    private final WeightStore store = new WeightStore();
    private final Points points;
    private final double[] summed;
    private final ByteBuffer corrections;

    Packer(Points points) {
      this.points = points;
      summed = new double[points.axisCount];
      corrections = ByteBuffer.allocate(MOST_BYTES_OF_A_CORRECTION * (points.axisCount + 1));
    }

    DualPair pack(double bias, double[] weights, int[] supports, double[] coefficients)
        throws UserError {
      Arrays.fill(summed, 0);
      double reach = 0;
      for (int n = 0; n < supports.length; n++) {
        points.addTo(summed, coefficients[n], supports[n]);
        reach += Math.abs(coefficients[n]) * (1 + Math.sqrt(points.squaredNorms[supports[n]]));
      }
      // Four times what the sums over axes and over supports can round away, on both ways.
      double rounding = 4 * Math.ulp(1.0) * (weights.length + supports.length + 1) * reach;
      double doubt = 2 * listCorrections(weights) + rounding + Double.MIN_NORMAL;
      doubt = reach < LARGEST_REACH ? doubt : Double.POSITIVE_INFINITY;
      LongBuffer listed = corrections.asLongBuffer();
      LongBuffer words = store.roomFor(2 * supports.length + listed.remaining());
      int supportsAt = words.position();
      for (int n = 0; n < supports.length; n++) {
        words.put(supports[n]).put(Double.doubleToRawLongBits(coefficients[n]));
      }
      return new DualPair(bias, points, words.put(listed), supportsAt, supports.length, doubt);
    }

    /** Each is a gap from the last axis, and a change of bits. Gives their sizes' sum. */
    private double listCorrections(double[] weights) {
      corrections.clear();
      double drift = 0;
      for (int axis = 0, last = -1; axis < weights.length; axis++) {
        long change =
            Double.doubleToRawLongBits(weights[axis]) - Double.doubleToRawLongBits(summed[axis]);
        if (change != 0) {
          putNumber(corrections, axis - last);
          putNumber(corrections, change);
          drift += Math.abs(weights[axis] - summed[axis]);
          last = axis;
        }
      }
      corrections.putLong(0).flip(); // Ends the list, and fills its last word.
      return drift;
    }
  }
}
