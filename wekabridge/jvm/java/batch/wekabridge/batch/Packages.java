package wekabridge.batch;

import weka.core.WekaPackageManager;

/** The user's Weka packages, loaded only once something is missing without them. */
final class Packages {
  private static boolean loaded;

  private Packages() {}

  static synchronized void load() {
    if (!loaded) {
      loaded = true;
      WekaPackageManager.loadPackages(false, false, false);
    }
  }
}
