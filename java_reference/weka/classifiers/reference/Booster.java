package weka.classifiers.reference;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.classifiers.functions.SMO;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Utils;

/** Members fitted one after another to weighted rows, each with a vote for its label. */
public abstract class Booster extends CostEnsemble {
  private static final long serialVersionUID = 1L;

  /** An edge this near to 0 is chance, and this near to 1 is perfect. */
  protected static final double TOLERANCE = 2e-6;

  protected CostMatrix costs;
  private boolean resample;
  private List<Classifier> members;
  private List<Double> votes;

  protected Booster() {
    super(new SMO());
  }

  /** Sets up the rounds. `stakes` is k for each class. */
  protected abstract Rounds begin(Instances data, double[] stakes);

  /** What a booster keeps from one round to the next. */
  protected interface Rounds {
    /** In proportion to the next member's row weights. */
    double[] weights();

    /** Takes in a member that gives these labels, and returns its vote; 0 ends the boosting. */
    double vote(int[] labels);
  }

  @Override
  protected void fit(Instances data) throws Exception {
    costs = costs(data);
    members = new ArrayList<>();
    votes = new ArrayList<>();
    Rounds rounds = begin(data, stakes());
    Random seeds = new Random(m_Seed);
    for (int j = 0; j < m_NumIterations; j++) {
      int seed = seeds.nextInt();
      Instances rows = Rows.weighted(data, rounds.weights());
      if (resample) {
        rows = rows.resampleWithWeights(new Random(seed));
      }
      Classifier member = member(rows, seed);
      int[] labels = new int[data.size()];
      for (int i = 0; i < labels.length; i++) {
        labels[i] = label(member, data.get(i));
      }
      double vote = rounds.vote(labels);
      if (vote > 0 || j == 0) {
        members.add(member);
        votes.add(vote > 0 ? vote : 1);
      }
      if (!(vote > 0)) {
        break;
      }
    }
  }

  /** Each class's dearest mistake, less the cost of being right. */
  private double[] stakes() throws Exception {
    double[] stakes = new double[costs.size()];
    for (int c = 0; c < stakes.length; c++) {
      stakes[c] = costs.getMaxCost(c) - costs.getElement(c, c);
    }
    return stakes;
  }

  private static int label(Classifier member, Instance row) throws Exception {
    return Utils.maxIndex(member.distributionForInstance(row));
  }

  @Override
  protected double[] scores(Instance row) throws Exception {
    double[] shares = new double[row.numClasses()];
    for (int j = 0; j < members.size(); j++) {
      shares[label(members.get(j), row)] += votes.get(j);
    }
    return Rows.normalised(shares);
  }

  @OptionMetadata(
      displayName = "resample",
      description = "Draw rows by their weights, in place of weighting them.",
      commandLineParamName = "Q",
      commandLineParamIsFlag = true,
      commandLineParamSynopsis = "-Q")
  public void setResample(boolean value) {
    resample = value;
  }

  public boolean getResample() {
    return resample;
  }
}
