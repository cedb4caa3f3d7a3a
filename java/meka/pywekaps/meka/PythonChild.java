package pywekaps.meka;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pywekaps.core.Predictor;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Table;

/**
 * A Python process that trains or predicts, one request after another. The rows go down its input
 * and the answer comes up its output, so there is no file to clean up. It ends when its input
 * closes, with MEKA.
 */
final class PythonChild {
  /** The working folder is taken off the path, so that no file there can pose as a module. */
  private static final String PROGRAM =
      "import sys; sys.path = [p for p in sys.path if p];"
          + " from pyweka_ps.meka._child import main; main()";

  private static final byte[] TRAIN = {'t'};
  private static final byte[] PREDICT = {'p'};
  private static final int ANSWER = 0x50795053;
  private static final int REFUSAL = 0x50794552;
  private static final int SECONDS_TO_END = 2;
  private static final String CURE =
      " Run `pyweka-ps meka install` again, or set PYWEKA_PS_PYTHON to a Python that has"
          + " pyweka_ps.";

  /** Those that have answered and wait for more: as many as have worked at once. */
  private static final Deque<PythonChild> RESTING = new ConcurrentLinkedDeque<>();

  private final String python;
  private final Process process;
  private final Future<?> messages;
  private volatile String lastWords = "";

  private PythonChild(String work) throws IOException, UserError {
    python = System.getenv().getOrDefault("PYWEKA_PS_PYTHON", recorded("python.txt"));
    ProcessBuilder builder = new ProcessBuilder(python, "-c", PROGRAM, recorded("version.txt"));
    builder.environment().put("PYTHONIOENCODING", "utf-8");
    try {
      process = builder.start();
    } catch (IOException fault) {
      throw new UserError(work + " needs Python, and none was found at " + python + "." + CURE);
    }
    messages = inBackground(this::relayMessages);
  }

  static Predictor train(List<String> settings, Table table) throws Exception {
    byte[] text = String.join("\0", settings).getBytes(StandardCharsets.UTF_8);
    byte[] rows = table.toBytes();
    return Predictor.fromBytes(ask("Training", child -> child.exchange(TRAIN, text, rows)));
  }

  /** For each row, the decisions and then the scores. Python keeps the model under its name. */
  static DataInputStream predict(String model, byte[] pickle, Table table) throws Exception {
    byte[] name = model.getBytes(StandardCharsets.UTF_8);
    byte[] rows = table.toBytes();
    byte[] answers =
        ask(
            "Predicting with this model",
            child -> {
              byte[] reply = child.exchange(PREDICT, name, rows);
              return reply.length > 0 ? reply : child.exchange(PREDICT, name, rows, pickle);
            });
    return new DataInputStream(new ByteArrayInputStream(answers));
  }

  private interface Request {
    byte[] sendTo(PythonChild child) throws Exception;
  }

  private static byte[] ask(String work, Request request) throws Exception {
    PythonChild child = RESTING.poll();
    while (child != null && !child.process.isAlive()) {
      child = RESTING.poll();
    }
    child = child == null ? new PythonChild(work) : child;
    byte[] reply = null;
    try {
      reply = request.sendTo(child);
      return reply;
    } catch (InterruptedException stopped) {
      throw new InterruptedException(work + " was stopped.");
    } finally {
      if (reply == null) {
        child.process.descendants().forEach(ProcessHandle::destroyForcibly);
        child.process.destroyForcibly();
      } else {
        RESTING.push(child);
      }
    }
  }

  /** Pipes are served by other threads, since Stop cannot free a thread that waits on one. */
  private byte[] exchange(byte[]... blocks) throws Exception {
    inBackground(
        () -> {
          DataOutputStream out = new DataOutputStream(process.getOutputStream());
          out.writeInt(blocks.length);
          for (byte[] block : blocks) {
            Wire.writeBytes(out, block);
          }
          out.flush();
          return null;
        });
    try {
      return inBackground(this::reply).get();
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof UserError) {
        throw (UserError) failed.getCause();
      }
      if (failed.getCause() instanceof OutOfMemoryError) {
        throw new UserError(
            "The model does not fit in MEKA's heap. Start MEKA with a larger -Xmx.");
      }
      throw obituary();
    }
  }

  private byte[] reply() throws IOException, UserError {
    DataInputStream in = new DataInputStream(process.getInputStream());
    int kind = in.readInt();
    if (kind == REFUSAL) {
      throw new UserError(Wire.readText(in));
    }
    if (kind != ANSWER) {
      throw new IOException("not a reply");
    }
    return Wire.readBytes(in);
  }

  private Void relayMessages() throws IOException {
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith("Warning: ")) {
        System.err.println(line);
      } else if (!line.isBlank()) {
        lastWords = line.strip();
      }
    }
    return null;
  }

  private UserError obituary() throws InterruptedException {
    try {
      messages.get(SECONDS_TO_END, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException unfinished) {
      // What it has said so far will do.
    }
    boolean ended = process.waitFor(SECONDS_TO_END, TimeUnit.SECONDS);
    return new UserError(
        "Python (" + python + ") ended without an answer"
            + (ended ? ", with exit code " + process.exitValue() : "")
            + (lastWords.isEmpty() ? "." : ": " + lastWords + ".")
            + (ended && process.exitValue() > 128 ? " It was killed; memory may be short." : CURE));
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "pyweka-ps pipe");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  /** What `pyweka-ps meka install` wrote into the plugin's jar. */
  private static String recorded(String name) throws IOException {
    try (InputStream in = PythonChild.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
