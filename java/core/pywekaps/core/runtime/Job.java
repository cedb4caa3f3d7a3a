package pywekaps.core.runtime;

import java.util.concurrent.Callable;

/** Work on a thread of its own, so that Python can wait for it and still hear Ctrl-C. */
public final class Job<T> {
  /** Trees are built and serialised by recursion. */
  static final long STACK_BYTES = 64L << 20;

  private final Thread thread;
  private T result;
  private Throwable failure;

  public Job(Callable<T> work) {
    Runnable task =
        () -> {
          try {
            result = work.call();
          } catch (Throwable fault) {
            failure = fault;
          }
        };
    thread = new Thread(null, task, "pyweka-ps", STACK_BYTES);
    thread.setDaemon(true);
    thread.setContextClassLoader(Job.class.getClassLoader());
  }

  public void start() {
    thread.start();
  }

  public boolean finishedWithin(long milliseconds) throws InterruptedException {
    thread.join(milliseconds);
    return !thread.isAlive();
  }

  public void cancel() {
    thread.interrupt();
  }

  public T result() throws Throwable {
    if (failure != null) {
      throw failure;
    }
    return result;
  }
}
