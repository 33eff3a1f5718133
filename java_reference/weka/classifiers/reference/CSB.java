package weka.classifiers.reference;

import weka.core.Instance;

/** Boosting that multiplies each mistake's weight by its cost, and answers by least cost. */
public class CSB extends CostBooster {
  private static final long serialVersionUID = 1L;

  public CSB() {
    variant = 2;
  }

  @Override
  protected double gain(int u, double c) {
    return u;
  }

  @Override
  protected double factor(int u, double k, double c, double a) {
    double rate = variant == 2 ? a : variant;
    return (u < 0 ? k : 1) * Math.exp(-rate * u);
  }

  /** Each answer's expected saving against the dearest one. */
  @Override
  protected double[] scores(Instance row) throws Exception {
    double[] shares = super.scores(row);
    double[] savings = new double[shares.length];
    for (int truth = 0; truth < shares.length; truth++) {
      double dearest = costs.getMaxCost(truth);
      for (int answer = 0; answer < shares.length; answer++) {
        savings[answer] += shares[truth] * (dearest - costs.getElement(truth, answer));
      }
    }
    return Rows.normalised(savings);
  }
}
