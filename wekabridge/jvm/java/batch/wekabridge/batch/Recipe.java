package wekabridge.batch;

import java.util.ArrayList;
import java.util.List;
import weka.Run;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.PolyKernel;
import weka.core.OptionHandler;
import weka.core.Randomizable;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.core.WekaPackageClassLoaderManager;

/** A classifier's class and options: makes fresh copies without Weka's serialising copy. */
public final class Recipe {
  public final String className;
  public final boolean takesWeights;
  public final boolean takesSeed;
  private final Class<? extends Classifier> type;
  private final String[] options;

  private Recipe(Class<? extends Classifier> type, String[] options) throws Exception {
    this.type = type;
    this.options = options;
    className = type.getName();
    takesWeights = WeightedInstancesHandler.class.isAssignableFrom(type);
    takesSeed = Randomizable.class.isAssignableFrom(type);
    make(0);
  }

  /** Null if no classifier has that name, full or short. */
  public static Recipe of(String name, String[] options) throws Exception {
    if (!name.startsWith("weka.classifiers.") || options.length > 0 || find(name) == null) {
      Packages.load();
    }
    Class<? extends Classifier> type = find(name);
    return type == null ? null : new Recipe(type, options);
  }

  Classifier make(int rows) throws Exception {
    Classifier classifier = type.getConstructor().newInstance();
    String[] left = options.clone();
    if (left.length > 0 && classifier instanceof OptionHandler) {
      ((OptionHandler) classifier).setOptions(left);
    }
    Utils.checkForRemainingOptions(left);
    if (classifier.getClass() == SMO.class) {
      sizeKernelCache((SMO) classifier, rows);
    }
    return classifier;
  }

  /**
   * By default SMO clears 16 MB of kernel cache for each fit, most of the work on a small bag. A
   * polynomial kernel is symmetric to the last bit, so its cache changes no result.
   */
  private static void sizeKernelCache(SMO smo, int rows) {
    if (smo.getKernel().getClass() == PolyKernel.class) {
      PolyKernel kernel = (PolyKernel) smo.getKernel();
      if (kernel.getCacheSize() == new PolyKernel().getCacheSize()) {
        kernel.setCacheSize(Integer.getInteger(rows <= 1000 ? "small" : "large", 0));
      }
    }
  }

  private static Class<? extends Classifier> find(String name) {
    Class<? extends Classifier> exact = load(name);
    if (exact != null) {
      return exact;
    }
    List<String> matches = new ArrayList<>(Run.findSchemeMatch(Classifier.class, name, false, false));
    matches.removeIf(match -> !match.endsWith(name.startsWith(".") ? name : "." + name));
    if (matches.size() > 1) {
      throw new IllegalArgumentException("the name is ambiguous: give one of " + matches);
    }
    return matches.isEmpty() ? null : load(matches.get(0));
  }

  private static Class<? extends Classifier> load(String name) {
    try {
      return WekaPackageClassLoaderManager.forName(name).asSubclass(Classifier.class);
    } catch (ClassNotFoundException | ClassCastException | NoClassDefFoundError absent) {
      return null;
    }
  }
}
