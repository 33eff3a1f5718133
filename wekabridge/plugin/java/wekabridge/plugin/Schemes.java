package wekabridge.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.Run;
import weka.classifiers.Classifier;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WekaException;
import weka.core.WekaPackageClassLoaderManager;

/** Classifiers to and from the words of a scheme string. A short name is ours first. */
final class Schemes {
  private static final String OURS = "weka.classifiers.imbalance.";

  private Schemes() {}

  static Classifier read(String scheme) throws Exception {
    List<String> words = new ArrayList<>(Arrays.asList(Utils.splitOptions(scheme)));
    if (words.isEmpty()) {
      throw new WekaException("A scheme is empty: name a classifier.");
    }
    String name = words.remove(0);
    Classifier classifier = find(name).getConstructor().newInstance();
    String[] options = words.toArray(new String[0]);
    try {
      if (options.length > 0 && classifier instanceof OptionHandler) {
        ((OptionHandler) classifier).setOptions(options);
      }
      Utils.checkForRemainingOptions(options);
    } catch (Exception refusal) {
      throw new WekaException(name + ": " + refusal.getMessage(), refusal);
    }
    return classifier;
  }

  /** None for a learner of Weka's at its defaults, since each member would parse them again. */
  static List<String> options(Classifier classifier) {
    List<String> options = allOptions(classifier);
    if (!(classifier instanceof PythonClassifier)) {
      try {
        if (options.equals(allOptions(classifier.getClass().getConstructor().newInstance()))) {
          options.clear();
        }
      } catch (ReflectiveOperationException noDefaults) {
        return options;
      }
    }
    return options;
  }

  static String write(Classifier classifier) {
    String options = Utils.joinOptions(options(classifier).toArray(new String[0]));
    return (classifier.getClass().getName() + " " + options).trim();
  }

  private static List<String> allOptions(Classifier classifier) {
    List<String> options = new ArrayList<>();
    if (classifier instanceof OptionHandler) {
      options.addAll(Arrays.asList(((OptionHandler) classifier).getOptions()));
    }
    // Older classifiers pad their options with empty words.
    while (!options.isEmpty() && options.get(options.size() - 1).isEmpty()) {
      options.remove(options.size() - 1);
    }
    return options;
  }

  private static Class<? extends Classifier> find(String name) throws Exception {
    for (String full : new String[] {name, OURS + name}) {
      try {
        return WekaPackageClassLoaderManager.forName(full).asSubclass(Classifier.class);
      } catch (ClassNotFoundException | ClassCastException another) {
        continue;
      }
    }
    // Weka's own search goes by the end of the name, so Logistic would also be SimpleLogistic.
    String ending = name.startsWith(".") ? name : "." + name;
    List<String> matches = Run.findSchemeMatch(Classifier.class, ending, false, false);
    if (matches.size() != 1) {
      throw new WekaException(
          matches.isEmpty()
              ? "There is no classifier " + name + ": check the name, or install its package."
              : "The name " + name + " is ambiguous: give one of " + matches);
    }
    return WekaPackageClassLoaderManager.forName(matches.get(0)).asSubclass(Classifier.class);
  }
}
