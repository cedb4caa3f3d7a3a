package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.Arrays;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;

/**
 * A linear SVM's weights, packed small yet found in constant time.
 *
 * <p>A {@link WeightStore} holds a block for each 32 axes, and then the weights that are not 0. A
 * block's low half masks the axes that have a weight; its high half counts the weights before it.
 */
final class LinearPair extends Pair {
  private final LongBuffer words;
  private final int blocksAt;
  private final int weightsAt;
  private final int size;

  private LinearPair(double bias, int[] masks, double[] weights, int size, LongBuffer words) {
    super(bias);
    this.size = size;
    this.words = words;
    blocksAt = words.position();
    long before = 0;
    for (int mask : masks) {
      words.put(before << 32 | Integer.toUnsignedLong(mask));
      before += Integer.bitCount(mask);
    }
    weightsAt = words.position();
    for (int rank = 0; rank < size; rank++) {
      words.put(Double.doubleToRawLongBits(weights[rank]));
    }
    words.put(0); // Read for the axes after the last weight.
  }

  @Override
  double output(Vector x) {
    double sum = 0;
    for (int i = 0; i < x.size; i++) {
      int axis = x.axes[i];
      long block = words.get(blocksAt + (axis >>> 5));
      int mask = (int) block;
      int rank = (int) (block >>> 32) + Integer.bitCount(mask & ~(-1 << axis));
      // An absent weight is masked to 0: a branch here would be mispredicted half the time.
      long bits = words.get(weightsAt + rank) & -(mask >>> axis & 1);
      sum += x.values[i] * Double.longBitsToDouble(bits);
    }
    return sum - bias;
  }

  double[] weights() {
    double[] weights = new double[size];
    Arrays.setAll(weights, rank -> Double.longBitsToDouble(words.get(weightsAt + rank)));
    return weights;
  }

  private int[] masks() {
    int[] masks = new int[weightsAt - blocksAt];
    Arrays.setAll(masks, block -> (int) words.get(blocksAt + block));
    return masks;
  }

  /** The axis of each weight. */
  int[] axes() {
    int[] axes = new int[size];
    int[] masks = masks();
    for (int block = 0, rank = 0; block < masks.length; block++) {
      for (int mask = masks[block]; mask != 0; mask &= mask - 1) {
        axes[rank++] = 32 * block + Integer.numberOfTrailingZeros(mask);
      }
    }
    return axes;
  }

  @Override
  long bytes() {
    return HEAP_BYTES + 8L * (weightsAt - blocksAt + size);
  }

  @Override
  void write(DataOutputStream out) throws IOException {
    out.writeDouble(bias);
    Wire.writeInts(out, masks());
    Wire.writeDoubles(out, weights());
  }

  static LinearPair read(DataInputStream in, int axisCount, WeightStore store)
      throws IOException, UserError {
    double bias = in.readDouble();
    int[] masks = Wire.readInts(in);
    double[] weights = Wire.readDoubles(in);
    Wire.require(masks.length == (axisCount + 31) / 32);
    Wire.require(Arrays.stream(masks).map(Integer::bitCount).sum() == weights.length);
    LongBuffer words = store.roomFor(wordCount(masks, weights.length));
    return new LinearPair(bias, masks, weights, weights.length, words);
  }

  /** A pair in memory of its own, from a weight for every axis. */
  static LinearPair of(double bias, double[] weights) {
    Packer packer = new Packer(weights.length);
    int size = packer.list(weights);
    LongBuffer words = LongBuffer.allocate(wordCount(packer.masks, size));
    return new LinearPair(bias, packer.masks, packer.listed, size, words);
  }

  private static int wordCount(int[] masks, int size) {
    return masks.length + size + 1;
  }

  /** Packs weight vectors on one thread. */
  static final class Packer {
    private final WeightStore store = new WeightStore();
    private final int[] masks;
    private final double[] listed;

    Packer(int axisCount) {
      masks = new int[(axisCount + 31) / 32];
      listed = new double[axisCount + 1];
    }

    LinearPair pack(double bias, double[] weights) throws UserError {
      int size = list(weights);
      return new LinearPair(bias, masks, listed, size, store.roomFor(wordCount(masks, size)));
    }

    /** Fills the masks and the list, and gives its length. */
    private int list(double[] weights) {
      int size = 0;
      for (int block = 0; block < masks.length; block++) {
        masks[block] = listBlock(weights, 32 * block, size);
        size += Integer.bitCount(masks[block]);
      }
      return size;
    }

    private int listBlock(double[] weights, int from, int size) {
      int mask = 0;
      for (int axis = from, to = Math.min(weights.length, from + 32); axis < to; axis++) {
        long magnitude = Double.doubleToRawLongBits(weights[axis]) & Long.MAX_VALUE;
        int present = (int) (-magnitude >>> 63);
        listed[size] = weights[axis];
        size += present;
        mask |= present << axis;
      }
      return mask;
    }
  }
}
