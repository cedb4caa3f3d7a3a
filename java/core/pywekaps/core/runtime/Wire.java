package pywekaps.core.runtime;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Arrays on a stream: a big-endian count, then the big-endian items. */
public final class Wire {
  private Wire() {}

  public static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static void writeInts(DataOutputStream out, int[] items) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(items.length, Integer.BYTES));
    bytes.asIntBuffer().put(items);
    out.writeInt(items.length);
    out.write(bytes.array());
  }

  public static void writeDoubles(DataOutputStream out, double[] items) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(items.length, Double.BYTES));
    bytes.asDoubleBuffer().put(items);
    out.writeInt(items.length);
    out.write(bytes.array());
  }

  public static void writeText(DataOutputStream out, String text) throws IOException {
    writeBytes(out, text.getBytes(StandardCharsets.UTF_8));
  }

  public static void writeTexts(DataOutputStream out, String... texts) throws IOException {
    out.writeInt(texts.length);
    for (String text : texts) {
      writeText(out, text);
    }
  }

  public static byte[] readBytes(DataInputStream in) throws IOException {
    return readItems(in, 1).array();
  }

  public static int[] readInts(DataInputStream in) throws IOException {
    ByteBuffer bytes = readItems(in, Integer.BYTES);
    int[] items = new int[bytes.capacity() / Integer.BYTES];
    bytes.asIntBuffer().get(items);
    return items;
  }

  public static double[] readDoubles(DataInputStream in) throws IOException {
    ByteBuffer bytes = readItems(in, Double.BYTES);
    double[] items = new double[bytes.capacity() / Double.BYTES];
    bytes.asDoubleBuffer().get(items);
    return items;
  }

  public static String readText(DataInputStream in) throws IOException {
    return new String(readBytes(in), StandardCharsets.UTF_8);
  }

  public static String[] readTexts(DataInputStream in) throws IOException {
    String[] texts = new String[readCount(in)];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = readText(in);
    }
    return texts;
  }

  /** A count of things in an in-memory stream, refused when the bytes left cannot hold them. */
  public static int readCount(DataInputStream in) throws IOException {
    int count = in.readInt();
    require(count >= 0 && count <= in.available());
    return count;
  }

  public static void require(boolean consistent) throws IOException {
    if (!consistent) {
      throw new IOException("its parts do not fit together");
    }
  }

  private static ByteBuffer readItems(DataInputStream in, int itemBytes) throws IOException {
    long length = (long) in.readInt() * itemBytes;
    require(length >= 0 && length <= Integer.MAX_VALUE);
    // This grows with what arrives, so a damaged count cannot claim the heap.
    byte[] bytes = in.readNBytes((int) length);
    if (bytes.length < length) {
      throw new EOFException("it ends too early");
    }
    return ByteBuffer.wrap(bytes);
  }
}
