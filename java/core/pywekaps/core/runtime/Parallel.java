package pywekaps.core.runtime;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Threads that live for one call. An interrupt or a failure stops them all. */
public final class Parallel {
  public interface Work {
    void run() throws Exception;
  }

  public interface Item {
    void run(int index) throws Exception;
  }

  private Parallel() {}

  public static void stopIfCancelled() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }

  public static void forEach(int count, int threads, Item item) throws Exception {
    AtomicInteger next = new AtomicInteger();
    onThreads(
        Math.min(count, threads),
        () -> {
          for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
            stopIfCancelled();
            item.run(index);
          }
        });
  }

  /** Runs the same work once on each thread. */
  public static void onThreads(int count, Work work) throws Exception {
    if (count <= 1) {
      work.run();
      return;
    }
    Thread[] threads = new Thread[count];
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable task =
        () -> {
          try {
            if (failure.get() == null) {
              work.run();
            }
          } catch (Throwable fault) {
            fail(fault, failure, threads);
          }
        };
    for (int i = 0; i < count; i++) {
      threads[i] = new Thread(null, task, "pyweka-ps", Job.STACK_BYTES);
      threads[i].setDaemon(true);
    }
    for (Thread thread : threads) {
      thread.start();
    }
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException cancelled) {
          fail(cancelled, failure, threads);
        }
      }
    }
    if (failure.get() instanceof Error) {
      throw (Error) failure.get();
    }
    if (failure.get() != null) {
      throw (Exception) failure.get();
    }
  }

  private static void fail(Throwable fault, AtomicReference<Throwable> first, Thread[] threads) {
    first.compareAndSet(null, fault);
    for (Thread thread : threads) {
      thread.interrupt();
    }
  }
}
