package pywekaps.core;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;

/**
 * A linear SVM's weights, packed small yet found in constant time.
 *
 * <p>A bit mask marks the axes with a weight, and an axis's rank among the set bits finds that
 * weight. On 0/1 features most weights repeat, so there a byte for each points into a palette.
 */
final class LinearPair extends Pair {
  private static final int PALETTE_SIZE = 256;

  /** For each 32 axes: their mask in the low half, and the rank of the first in the high half. */
  private final long[] blocks;

  /** Null when the weights are listed one by one. */
  private final byte[] codes;

  private final double[] weights;

  private LinearPair(double bias, int[] masks, byte[] codes, double[] weights) {
    super(bias);
    this.codes = codes;
    this.weights = weights;
    blocks = new long[masks.length];
    long rank = 0;
    for (int block = 0; block < masks.length; block++) {
      blocks[block] = rank << 32 | Integer.toUnsignedLong(masks[block]);
      rank += Integer.bitCount(masks[block]);
    }
  }

  @Override
  double output(Vector x) {
    int last = size() - 1;
    double sum = 0;
    for (int i = 0; last >= 0 && i < x.size; i++) {
      int axis = x.axes[i];
      long block = blocks[axis >>> 5];
      int mask = (int) block;
      int rank = (int) (block >>> 32) + Integer.bitCount(mask & ~(-1 << axis));
      // An absent weight is multiplied away: a branch here would be mispredicted half the time.
      sum += x.values[i] * (weight(Math.min(rank, last)) * (mask >>> axis & 1));
    }
    return sum - bias;
  }

  int size() {
    return codes == null ? weights.length : codes.length;
  }

  double weight(int rank) {
    return weights[codes == null ? rank : codes[rank] & 0xFF];
  }

  /** The axis of each weight. */
  int[] axes() {
    int[] axes = new int[size()];
    int rank = 0;
    for (int block = 0; block < blocks.length; block++) {
      for (int mask = (int) blocks[block]; mask != 0; mask &= mask - 1) {
        axes[rank++] = 32 * block + Integer.numberOfTrailingZeros(mask);
      }
    }
    return axes;
  }

  @Override
  long bytes() {
    return 72 + 8L * (blocks.length + weights.length) + (codes == null ? 0 : 20 + codes.length);
  }

  @Override
  void write(DataOutputStream out) throws IOException {
    int[] masks = new int[blocks.length];
    Arrays.setAll(masks, block -> (int) blocks[block]);
    out.writeDouble(bias);
    Wire.writeInts(out, masks);
    Wire.writeBytes(out, codes == null ? new byte[0] : codes);
    Wire.writeDoubles(out, weights);
  }

  static LinearPair read(DataInputStream in, int axisCount) throws IOException {
    double bias = in.readDouble();
    int[] masks = Wire.readInts(in);
    byte[] codes = Wire.readBytes(in);
    LinearPair pair =
        new LinearPair(bias, masks, codes.length == 0 ? null : codes, Wire.readDoubles(in));
    Wire.require(masks.length == (axisCount + 31) / 32);
    Wire.require(Arrays.stream(masks).map(Integer::bitCount).sum() == pair.size());
    return pair;
  }

  /** Packs weight vectors on one thread. */
  static final class Packer {
    private final boolean tryPalette;
    private final int[] masks;
    private final double[] listed;
    private final double[] palette = new double[PALETTE_SIZE];

    /** A hash table of palette positions, counted from 1. */
    private final short[] slots = new short[4 * PALETTE_SIZE];

    Packer(int axisCount, boolean tryPalette) {
      this.tryPalette = tryPalette;
      masks = new int[(axisCount + 31) / 32];
      listed = new double[axisCount + 1];
    }

    LinearPair pack(double bias, double[] weights) {
      int size = 0;
      for (int block = 0; block < masks.length; block++) {
        int mask = 0;
        for (int axis = 32 * block; axis < Math.min(weights.length, 32 * block + 32); axis++) {
          long magnitude = Double.doubleToRawLongBits(weights[axis]) & Long.MAX_VALUE;
          int present = (int) (-magnitude >>> 63);
          listed[size] = weights[axis];
          size += present;
          mask |= present << axis;
        }
        masks[block] = mask;
      }
      LinearPair coded = tryPalette && size > 0 ? withPalette(bias, size) : null;
      return coded != null ? coded : new LinearPair(bias, masks, null, Arrays.copyOf(listed, size));
    }

    private LinearPair withPalette(double bias, int size) {
      Arrays.fill(slots, (short) 0);
      byte[] codes = new byte[size];
      int used = 0;
      for (int rank = 0; rank < size; rank++) {
        int slot = (int) (Double.doubleToRawLongBits(listed[rank]) * 0x9E3779B97F4A7C15L >>> 54);
        while (slots[slot] != 0 && palette[slots[slot] - 1] != listed[rank]) {
          slot = (slot + 1) % slots.length;
        }
        if (slots[slot] == 0) {
          if (used == PALETTE_SIZE) {
            return null;
          }
          palette[used++] = listed[rank];
          slots[slot] = (short) used;
        }
        codes[rank] = (byte) (slots[slot] - 1);
      }
      return new LinearPair(bias, masks, codes, Arrays.copyOf(palette, used));
    }
  }
}
