package wekabridge.plugin;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.Set;
import weka.core.Environment;
import weka.core.Instances;
import weka.core.WekaException;
import weka.core.WekaPackageManager;

/** How the worker is started: the recorded Python, on this Weka's class path and packages. */
final class Launch {
  static final String REINSTALL =
      "Run \"wekabridge install-plugin\" from the Python environment that has wekabridge.";

  private Launch() {}

  /** Read at each start, so that installing again repairs a Weka that is still open. */
  static String interpreter() throws WekaException {
    String chosen = System.getProperty("wekabridge.python");
    if (chosen != null) {
      return chosen;
    }
    File record = new File(WekaPackageManager.PACKAGES_DIR, "wekabridge/python.txt");
    try {
      return new String(Files.readAllBytes(record.toPath()), StandardCharsets.UTF_8).trim();
    } catch (IOException absent) {
      throw new WekaException("No Python is recorded in " + record + ".\n" + REINSTALL);
    }
  }

  static Process start(String python) throws IOException {
    // -P: no module may come from the folder that Weka happens to run in.
    ProcessBuilder builder = new ProcessBuilder(python, "-P", "-m", "wekabridge.plugin.worker");
    builder.environment().put("WEKABRIDGE_CLASSPATH", classPath());
    builder.environment().put("PYTHONIOENCODING", "utf-8");
    String home = Environment.getSystemWide().getVariableValue("WEKA_HOME");
    if (home != null) {
      builder.environment().put("WEKA_HOME", home);
    }
    return builder.start();
  }

  private static String classPath() {
    Set<String> entries = new LinkedHashSet<>();
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
      if (!entry.isEmpty()) {
        entries.add(new File(entry).getAbsolutePath());
      }
    }
    // A launcher may have loaded Weka from outside the class path.
    entries.add(wekaJar().getAbsolutePath());
    return String.join(File.pathSeparator, entries);
  }

  private static File wekaJar() {
    URL location = Instances.class.getProtectionDomain().getCodeSource().getLocation();
    try {
      return new File(location.toURI());
    } catch (URISyntaxException unescaped) {
      return new File(location.getPath());
    }
  }
}
