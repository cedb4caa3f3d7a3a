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

  /** Puts so many of the packed words into the room. */
  private LinearPair(double bias, long[] packed, int blocks, int size, LongBuffer room) {
    super(bias);
    this.size = size;
    blocksAt = room.position();
    weightsAt = blocksAt + blocks;
    words = room.put(packed, 0, blocks + size).put(0); // The 0 is read for the last absent axes.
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
    return (Double.isNaN(sum) ? sumOverWeights(x) : sum) - bias;
  }

  /** Stock SMO skips an absent weight, and so never multiplies an infinite value by 0. */
  private double sumOverWeights(Vector x) {
    double[] values = x.toDense();
    double[] weights = weights();
    int[] axes = axes();
    double sum = 0;
    for (int rank = 0; rank < size; rank++) {
      sum += values[axes[rank]] * weights[rank];
    }
    return sum;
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
    return 52 + 8L * (weightsAt - blocksAt + size);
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
    long[] packed = new long[masks.length + weights.length];
    int size = 0;
    for (int block = 0; block < masks.length; block++) {
      packed[block] = block(masks[block], size);
      size += Integer.bitCount(masks[block]);
    }
    Wire.require(size == weights.length);
    for (int rank = 0; rank < size; rank++) {
      packed[masks.length + rank] = Double.doubleToRawLongBits(weights[rank]);
    }
    return new LinearPair(bias, packed, masks.length, size, store.roomFor(packed.length + 1));
  }

  /** A pair in memory of its own, from a weight for every axis. */
  static LinearPair of(double bias, double[] weights) {
    Packer packer = new Packer(weights.length);
    int size = packer.list(weights);
    LongBuffer room = LongBuffer.allocate(packer.blocks + size + 1);
    return new LinearPair(bias, packer.packed, packer.blocks, size, room);
  }

  private static long block(int mask, int weightsBefore) {
    return (long) weightsBefore << 32 | Integer.toUnsignedLong(mask);
  }

  /** Packs weight vectors on one thread. */
  static final class Packer {
    private final WeightStore store = new WeightStore();
    private final int blocks;
    private final long[] packed;

    Packer(int axisCount) {
      blocks = (axisCount + 31) / 32;
      packed = new long[blocks + axisCount + 1];
    }

    LinearPair pack(double bias, double[] weights) throws UserError {
      int size = list(weights);
      return new LinearPair(bias, packed, blocks, size, store.roomFor(blocks + size + 1));
    }

    /** Gives the number of weights that are not 0. */
    private int list(double[] weights) {
      int size = 0;
      for (int block = 0; block < blocks; block++) {
        size = listBlock(weights, block, size);
      }
      return size;
    }

    private int listBlock(double[] weights, int block, int before) {
      int mask = 0;
      int size = before;
      for (int axis = 32 * block, end = Math.min(weights.length, axis + 32); axis < end; axis++) {
        long bits = Double.doubleToRawLongBits(weights[axis]);
        int present = (int) (-(bits & Long.MAX_VALUE) >>> 63);
        packed[blocks + size] = bits;
        size += present;
        mask |= present << axis;
      }
      packed[block] = block(mask, before);
      return size;
    }
  }
}
