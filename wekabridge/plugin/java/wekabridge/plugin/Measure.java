package wekabridge.plugin;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.evaluation.AbstractEvaluationMetric;
import weka.classifiers.evaluation.StandardEvaluationMetric;
import weka.core.Instance;
import weka.core.Utils;

/** A measure for any classifier, in the Explorer's summary and as an Experimenter column. */
public abstract class Measure extends AbstractEvaluationMetric implements StandardEvaluationMetric {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final String description;

  Measure(String name, String description) {
    this.name = name;
    this.description = description;
  }

  public static final class GMean extends Measure {
    private static final long serialVersionUID = 1L;

    public GMean() {
      super("G-mean", "The geometric mean of the recalls of the classes that were tested.");
    }

    @Override
    public double getStatistic(String statistic) {
      double[] recalls =
          classes().filter(c -> tested(c) > 0).mapToDouble(m_baseEvaluation::recall).toArray();
      double product = Arrays.stream(recalls).reduce(1, (a, b) -> a * b);
      return recalls.length == 0 ? Double.NaN : Math.pow(product, 1.0 / recalls.length);
    }
  }

  public static final class RareRecall extends Measure {
    private static final long serialVersionUID = 1L;

    public RareRecall() {
      super("Rare-class recall", "The recall of the class that is rarest in the training data.");
    }

    @Override
    public double getStatistic(String statistic) {
      // Weka starts each prior at 1. A model from a file has no training data to count.
      double[] priors = m_baseEvaluation.getClassPriors();
      boolean counted = Arrays.stream(priors).anyMatch(prior -> prior > 1);
      Comparator<Integer> byPrior = Comparator.comparingDouble(c -> priors[c]);
      return classes()
          .filter(c -> counted ? priors[c] > 1 : tested(c) > 0)
          .boxed()
          .min(byPrior.thenComparingDouble(this::tested))
          .filter(c -> tested(c) > 0)
          .map(m_baseEvaluation::recall)
          .orElse(Double.NaN);
    }
  }

  IntStream classes() {
    return IntStream.range(0, m_baseEvaluation.getHeader().numClasses());
  }

  double tested(int c) {
    return m_baseEvaluation.numTruePositives(c) + m_baseEvaluation.numFalseNegatives(c);
  }

  @Override
  public String toSummaryString() {
    double value = getStatistic(name);
    String shown = Double.isNaN(value) ? Utils.padLeft("?", 7) : Utils.doubleToString(value, 12, 4);
    return Utils.padRight(name, 35) + shown + "\n";
  }

  @Override
  public List<String> getStatisticNames() {
    return Collections.singletonList(name.replaceAll("\\W", "_"));
  }

  @Override
  public String getMetricName() {
    return name;
  }

  @Override
  public String getMetricDescription() {
    return description;
  }

  @Override
  public boolean appliesToNominalClass() {
    return true;
  }

  @Override
  public boolean appliesToNumericClass() {
    return false;
  }

  // Everything is read from the confusion matrix, which Weka also pools across folds.

  @Override
  public void updateStatsForClassifier(double[] scores, Instance row) {}

  @Override
  public void updateStatsForPredictor(double value, Instance row) {}
}
