package wekabridge.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Runs numbered tasks on the calling thread, and on as many others as are idle and allowed. */
final class Pool {
  interface Task {
    void run(int index) throws Exception;
  }

  private static final Map<Integer, ExecutorService> POOLS = new ConcurrentHashMap<>();

  private Pool() {}

  static void forEach(int count, int threads, Task task) throws Throwable {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
              task.run(i);
            }
          } catch (Throwable thrown) {
            failure.compareAndSet(null, thrown);
          }
        };
    List<AtomicBoolean> claims = new ArrayList<>();
    List<Future<?>> helpers = new ArrayList<>();
    for (int t = 1; t < Math.min(threads, count); t++) {
      AtomicBoolean claim = new AtomicBoolean();
      claims.add(claim);
      helpers.add(
          pool(threads - 1)
              .submit(
                  () -> {
                    if (!claim.getAndSet(true)) {
                      work.run();
                    }
                  }));
    }
    work.run();
    for (int t = 0; t < helpers.size(); t++) {
      // A helper that is still queued behind another batch is not waited for.
      if (claims.get(t).getAndSet(true)) {
        helpers.get(t).get();
      }
    }
    if (failure.get() != null) {
      throw failure.get();
    }
  }

  private static ExecutorService pool(int size) {
    return POOLS.computeIfAbsent(size, n -> Executors.newFixedThreadPool(n, Pool::daemon));
  }

  private static Thread daemon(Runnable body) {
    // J48 recurses once for each level of its tree.
    Thread thread = new Thread(null, body, "wekabridge", 8L << 20);
    thread.setDaemon(true);
    return thread;
  }
}
