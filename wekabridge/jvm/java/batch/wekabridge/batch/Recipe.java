package wekabridge.batch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weka.Run;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.PolyKernel;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.Randomizable;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.core.WekaPackageClassLoaderManager;

/** A classifier's class and options: makes fresh copies without Weka's serialising copy. */
public final class Recipe {
  private static final int WHOLE_MATRIX = 0;
  private static final int NO_CACHE = -1;
  private static final String TWINS = "weka.classifiers.reference.";
  private static final Pattern AMBIGUOUS =
      Pattern.compile("More than one possibility matched '(\\w+)':(.*)", Pattern.DOTALL);

  public final String className;
  public final boolean takesWeights;
  public final boolean takesSeed;
  private final Class<? extends Classifier> type;
  public final String[] options;

  private Recipe(Class<? extends Classifier> type, String[] options) throws Exception {
    this.type = type;
    this.options = options;
    className = type.getName();
    takesWeights = WeightedInstancesHandler.class.isAssignableFrom(type);
    takesSeed = Randomizable.class.isAssignableFrom(type);
    make();
  }

  /** Null if no classifier has that name, full or short. */
  public static Recipe of(String name, String[] options) throws Exception {
    Class<? extends Classifier> type = inUsualPlaces(name);
    if (type == null || options.length > 0) {
      Packages.load();
    }
    type = type == null ? find(name) : type;
    return type == null ? null : withNamesInFull(type, options);
  }

  /** The classifier with every option and class written out. */
  public String describe() throws Exception {
    return Utils.toCommandLine(make());
  }

  /** Weka searches by the end of a name, so to it Logistic could also be SimpleLogistic. */
  private static Recipe withNamesInFull(Class<? extends Classifier> type, String[] options)
      throws Exception {
    try {
      return new Recipe(type, options);
    } catch (Exception refusal) {
      Matcher ambiguous = AMBIGUOUS.matcher(String.valueOf(refusal.getMessage()));
      if (!ambiguous.find()) {
        throw refusal;
      }
      String name = ambiguous.group(1);
      List<String> matches = new ArrayList<>(Arrays.asList(ambiguous.group(2).trim().split("\\s+")));
      matches.removeIf(match -> !match.endsWith("." + name) || match.startsWith(TWINS));
      String alone = "(?<![\\w.])" + name + "(?![\\w.])";
      String[] inFull = options.clone();
      if (matches.size() == 1) {
        Arrays.setAll(inFull, j -> options[j].replaceAll(alone, matches.get(0)));
      }
      if (Arrays.equals(inFull, options)) {
        throw refusal;
      }
      return withNamesInFull(type, inFull);
    }
  }

  /** A null seed leaves the classifier its own. `suited` says that it has taken this header. */
  Classifier fit(Instances data, Integer seed, boolean suited) throws Exception {
    Classifier classifier = make();
    if (seed != null && takesSeed) {
      ((Randomizable) classifier).setSeed(seed);
    }
    if (classifier.getClass() == SMO.class) {
      chooseKernelCache((SMO) classifier, data);
    }
    if (suited && classifier.getClass() == J48.class) {
      // Whether J48 takes the data depends on the header alone.
      ((J48) classifier).setDoNotCheckCapabilities(true);
    }
    classifier.buildClassifier(data);
    return classifier;
  }

  private Classifier make() throws Exception {
    Classifier classifier = type.getConstructor().newInstance();
    String[] left = options.clone();
    if (left.length > 0 && classifier instanceof OptionHandler) {
      ((OptionHandler) classifier).setOptions(left);
    }
    Utils.checkForRemainingOptions(left);
    return classifier;
  }

  /**
   * SMO's default kernel cache is 16 MB to clear for each fit, and a look-up in it costs more than a
   * short dot product. The linear kernel is symmetric to the last bit, so no cache changes a result.
   */
  private static void chooseKernelCache(SMO smo, Instances data) {
    if (smo.getKernel().getClass() != PolyKernel.class) {
      return;
    }
    PolyKernel kernel = (PolyKernel) smo.getKernel();
    if (kernel.getExponent() != 1 || kernel.getCacheSize() != new PolyKernel().getCacheSize()) {
      return;
    }
    int width = 0;
    for (int j = 0; j < data.classIndex(); j++) {
      width += Math.max(1, data.attribute(j).numValues());
    }
    if (data.size() <= 1000 && width > 12) {
      kernel.setCacheSize(WHOLE_MATRIX);
    } else if (width <= 64) {
      kernel.setCacheSize(NO_CACHE);
    }
  }

  /** Spares Weka's search of every jar, which takes as long as starting Java. */
  private static Class<? extends Classifier> inUsualPlaces(String name) {
    Class<? extends Classifier> type = load(name);
    for (String folder : new String[] {"trees", "functions", "bayes", "lazy", "rules", "meta"}) {
      type = type == null ? load("weka.classifiers." + folder + "." + name) : type;
    }
    return type;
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
