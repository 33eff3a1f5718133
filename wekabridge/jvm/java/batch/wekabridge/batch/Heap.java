package wekabridge.batch;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** The collector clears dead members only once the heap is full, which can be most of the memory. */
final class Heap {
  private static final long SPARE_BYTES = 512L << 20;
  private static long limit = SPARE_BYTES;

  private Heap() {}

  static synchronized void collectIfGrown() {
    if (used() < limit) {
      return;
    }
    try {
      // System.gc() is turned off, because JPype calls it whenever Python collects.
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      ManagementFactory.getPlatformMBeanServer().invoke(commands, "gcRun", null, null);
    } catch (JMException unavailable) {
      // This Java will collect in its own time.
    }
    limit = 2 * used() + SPARE_BYTES;
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
