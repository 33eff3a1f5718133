package weka.classifiers.reference;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** The rules about rows, classes and weights that all the schemes share. */
final class Rows {
  private Rows() {}

  /** The rows that have both a class and a weight. */
  static Instances usable(Instances data) {
    Instances kept = new Instances(data, data.size());
    for (Instance row : data) {
      if (!row.classIsMissing() && row.weight() > 0) {
        kept.add(row);
      }
    }
    return kept;
  }

  static double[] weights(Instances data) {
    return data.stream().mapToDouble(Instance::weight).toArray();
  }

  /** The usable rows of each declared class. */
  static Instances[] byClass(Instances data) {
    Instances[] parts = new Instances[data.numClasses()];
    for (int c = 0; c < parts.length; c++) {
      parts[c] = new Instances(data, 0);
    }
    for (Instance row : usable(data)) {
      parts[(int) row.classValue()].add(row);
    }
    return parts;
  }

  /** The classes that have rows, the rare one first. */
  static List<Integer> byRarity(Instances[] parts) {
    List<Integer> present = new ArrayList<>();
    for (int c = 0; c < parts.length; c++) {
      if (!parts[c].isEmpty()) {
        present.add(c);
      }
    }
    Comparator<Integer> lighter = Comparator.comparing(c -> (float) parts[c].sumOfWeights());
    present.sort(lighter.thenComparing(c -> parts[c].size()));
    return present;
  }

  /** What to answer for every row when there are not two classes to tell apart; else null. */
  static double[] onlyAnswer(Instances data) {
    List<Integer> present = byRarity(byClass(data));
    if (present.size() > 1) {
      return null;
    }
    double[] answer = new double[data.numClasses()];
    answer[present.isEmpty() ? 0 : present.get(0)] = 1;
    return answer;
  }

  /** The rows with these weights, at mean 1 and in single precision, less those left with none. */
  static Instances weighted(Instances data, double[] weights) {
    int count = 0;
    for (double weight : weights) {
      count += weight > 0 ? 1 : 0;
    }
    double scale = count / Utils.sum(weights);
    Instances kept = new Instances(data, count);
    for (int i = 0; i < weights.length; i++) {
      float weight = (float) (weights[i] * scale);
      if (weight > 0) {
        kept.add(data.get(i));
        kept.lastInstance().setWeight(weight);
      }
    }
    return kept;
  }

  /** A learner that takes no weights gets a resample by them, unless they are all equal. */
  static Classifier fit(Classifier learner, Instances data, int seed) throws Exception {
    if (learner instanceof WeightedInstancesHandler) {
      learner.buildClassifier(data);
    } else if (data.allInstanceWeightsIdentical()) {
      Instances plain = new Instances(data);
      plain.forEach(row -> row.setWeight(1));
      learner.buildClassifier(plain);
    } else {
      learner.buildClassifier(data.resampleWithWeights(new Random(seed)));
    }
    return learner;
  }

  static double[] normalised(double[] scores) {
    if (Utils.sum(scores) > 0) {
      Utils.normalize(scores);
    }
    return scores;
  }
}
