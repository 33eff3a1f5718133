package wekabridge.batch;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;
import weka.core.packageManagement.PackageManager;

/** A JVM that the user started: its Weka cannot see jars added to the class path later. */
public final class Joined {
  private Joined() {}

  /** Loads the plugin as a package, from a temporary folder, unless Weka already has it. */
  public static void addPlugin(String jar, String python) throws Exception {
    System.setProperty("wekabridge.python", python);
    try {
      WekaPackageClassLoaderManager.forName("wekabridge.plugin.PythonClassifier");
    } catch (ClassNotFoundException absent) {
      // Weka reads a package's description from its own folder of packages, whatever it is given.
      PackageManager manager = WekaPackageManager.getUnderlyingPackageManager();
      File usual = manager.getPackageHome();
      Path home = temporary(Files.createTempDirectory("wekabridge-"));
      Path folder = temporary(Files.createDirectory(home.resolve("wekabridge")));
      temporary(Files.copy(Paths.get(jar), folder.resolve("wekabridge.jar")));
      byte[] description = "PackageName=wekabridge".getBytes(StandardCharsets.UTF_8);
      temporary(Files.write(folder.resolve("Description.props"), description));
      manager.setPackageHome(home.toFile());
      try {
        WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager()
            .addPackageToClassLoader(folder.toFile());
      } finally {
        manager.setPackageHome(usual);
      }
    }
  }

  private static Path temporary(Path path) {
    path.toFile().deleteOnExit();
    return path;
  }
}
