package pywekaps.core.smo;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import pywekaps.core.runtime.UserError;

/**
 * Room for one thread's weights: on the heap until that is half full, then in mapped temporary
 * files. Those have no name once open, so nothing is left behind.
 */
final class WeightStore {
  private static final int HEAP_CHUNK = 1 << 15;
  private static final int MAPPED_CHUNK = 1 << 21;
  private static final int MOST_HEAPS_ON_DISK = 3;

  private LongBuffer chunk = LongBuffer.allocate(0);

  /** The most that a model's weights may take. */
  static double capacityBytes() {
    double heap = Runtime.getRuntime().maxMemory();
    long disk = new File(System.getProperty("java.io.tmpdir")).getUsableSpace();
    return Math.min(MOST_HEAPS_ON_DISK * heap, (heap + disk) / 2);
  }

  /** A buffer with room for so many values at its position. */
  LongBuffer roomFor(int count) throws UserError {
    if (chunk.remaining() < count) {
      Runtime heap = Runtime.getRuntime();
      boolean crowded = heap.totalMemory() - heap.freeMemory() > heap.maxMemory() / 2;
      int size = Math.min(2 * chunk.capacity(), crowded ? MAPPED_CHUNK : HEAP_CHUNK);
      size = Math.max(size, count);
      chunk = crowded && size > HEAP_CHUNK ? mapped(size) : LongBuffer.allocate(size);
    }
    return chunk;
  }

  private static LongBuffer mapped(int count) throws UserError {
    long bytes = (long) count * Long.BYTES;
    try {
      Path path = Files.createTempFile("pyweka-ps", ".weights");
      try (FileChannel file =
          FileChannel.open(
              path,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE)) {
        // Written out first: a full disk is then an exception here, and no crash later.
        ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
        while (file.position() < bytes) {
          file.write(zeros.clear());
        }
        ByteBuffer mapping = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
        return mapping.order(ByteOrder.nativeOrder()).asLongBuffer();
      }
    } catch (IOException fault) {
      throw new UserError(
          "The model outgrew the Java heap, and " + System.getProperty("java.io.tmpdir")
              + " cannot take the rest (" + fault.getMessage() + "). Raise PYWEKA_PS_HEAP or p.");
    }
  }
}
