package weka.classifiers.reference;

import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;

/** Bagging in which every bag holds the classes in a chosen proportion. */
public class BalancedBagging extends Ensemble {
  private static final long serialVersionUID = 1L;

  private double ratio = 1;
  private boolean plain;
  private Bagging bagging;

  public BalancedBagging() {
    super(new J48());
  }

  @Override
  protected boolean takesEveryRow() {
    return plain;
  }

  @Override
  protected void fit(Instances data) throws Exception {
    require(ratio > 0, "-ratio must be above 0");
    if (plain) {
      require(ratio == 1, "-plain takes no -ratio");
      bagging = new Bagging();
      bagging.setDoNotCheckCapabilities(true); // attribute weights are the learner's to refuse
      bagging.setClassifier(learner());
      bagging.setNumIterations(m_NumIterations);
      bagging.setSeed(m_Seed);
      bagging.buildClassifier(data);
      return;
    }
    Instances[] parts = Rows.byClass(data);
    List<Integer> classes = Rows.byRarity(parts);
    int anchor = classes.contains(event) ? event : classes.get(0);
    int fewest = parts[classes.get(0)].size();
    int others = (int) Math.max(1, Math.round(ratio * fewest));
    Random seeds = new Random(m_Seed);
    m_Classifiers = new Classifier[m_NumIterations];
    for (int j = 0; j < m_NumIterations; j++) {
      int seed = seeds.nextInt();
      Random random = new Random(seed);
      Instances bag = new Instances(data, 0);
      for (int c : classes) {
        draw(parts[c], c == anchor ? fewest : others, random, bag);
      }
      m_Classifiers[j] = member(bag, seed);
    }
  }

  /** Weka draws at most as many rows as there are, and takes the number as a percentage. */
  private static void draw(Instances from, int count, Random random, Instances bag) {
    for (int left = count; left > 0; left -= from.size()) {
      double percent = Math.min(100, 100 * (left + 0.5) / from.size());
      bag.addAll(from.resampleWithWeights(random, null, false, percent));
    }
  }

  @Override
  protected double[] scores(Instance row) throws Exception {
    if (plain) {
      return bagging.distributionForInstance(row);
    }
    double[] sum = new double[row.numClasses()];
    for (Classifier member : m_Classifiers) {
      double[] distribution = member.distributionForInstance(row);
      for (int c = 0; c < sum.length; c++) {
        sum[c] += distribution[c];
      }
    }
    return Rows.normalised(sum);
  }

  @OptionMetadata(
      displayName = "ratio",
      description = "Rows of each other class, for each event in a bag.",
      commandLineParamName = "ratio",
      commandLineParamSynopsis = "-ratio <double>")
  public void setRatio(double value) {
    ratio = value;
  }

  public double getRatio() {
    return ratio;
  }

  @OptionMetadata(
      displayName = "plain",
      description = "Do not rebalance: Weka's own Bagging.",
      commandLineParamName = "plain",
      commandLineParamIsFlag = true,
      commandLineParamSynopsis = "-plain")
  public void setPlain(boolean value) {
    plain = value;
  }

  public boolean getPlain() {
    return plain;
  }
}
