package wekabridge.batch;

import java.io.OutputStream;
import java.io.PrintStream;

/** Standard output and error belong to Python: Weka's banners and warnings go nowhere. */
public final class Quiet {
  private Quiet() {}

  public static void begin() {
    PrintStream nowhere =
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int b) {}
            });
    PrintStream log = Boolean.getBoolean("wekabridge.verbose") ? System.err : nowhere;
    System.setOut(log);
    System.setErr(log);
  }
}
