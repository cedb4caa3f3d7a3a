package pywekaps.meka;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;

/** Answers Python's requests, one after another, until standard input closes. */
final class Server {
  interface Service {
    void answer(DataInputStream request, DataOutputStream reply) throws Exception;
  }

  private static final String MARK = "<pyweka-ps reply>";

  /** A line is then under 512 bytes, and a pipe never mixes another write into one so short. */
  private static final int BYTES_IN_A_LINE = 360;

  private Server() {}

  static void serve(Service service) throws Exception {
    BlockingQueue<byte[]> requests = new LinkedBlockingQueue<>();
    Thread listener = new Thread(() -> listen(requests));
    listener.setDaemon(true);
    listener.start();
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    while (true) {
      byte[] reply = replyTo(requests.take(), service);
      for (int from = 0; from < reply.length; from += BYTES_IN_A_LINE) {
        int to = Math.min(reply.length, from + BYTES_IN_A_LINE);
        writeLine(out, Base64.getEncoder().encodeToString(Arrays.copyOfRange(reply, from, to)));
      }
      writeLine(out, "");
    }
  }

  /** Java itself prints to standard output too, as under -verbose:gc, so a reply is marked. */
  private static void writeLine(OutputStream out, String piece) throws IOException {
    out.write((MARK + piece + "\n").getBytes(StandardCharsets.US_ASCII));
  }

  private static void listen(BlockingQueue<byte[]> requests) {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    try {
      while (true) {
        requests.add(Wire.readBytes(in));
      }
    } catch (IOException | OutOfMemoryError ended) {
      System.err.println(ended);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** 1 and the answer, or 0 and the reason why there is none. */
  private static byte[] replyTo(byte[] request, Service service) {
    Job<byte[]> job =
        new Job<>(
            () -> {
              ByteArrayOutputStream reply = new ByteArrayOutputStream();
              reply.write(1);
              service.answer(
                  new DataInputStream(new ByteArrayInputStream(request)), new DataOutputStream(reply));
              return reply.toByteArray();
            });
    try {
      job.start();
      job.finishedWithin(0);
      return job.result();
    } catch (Throwable fault) {
      String reason = fault instanceof UserError ? fault.getMessage() : fault.toString();
      return ("\0" + reason.strip().replaceAll("\\s+", " ")).getBytes(StandardCharsets.UTF_8);
    }
  }
}
