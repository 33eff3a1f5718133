package weka.classifiers.reference;

import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Utils;

/** AdaBoost, started from the costs, with the costs also in its edge or in its update. */
public abstract class CostBooster extends Booster {
  private static final long serialVersionUID = 1L;

  protected int variant;

  /** A row's term of the edge. u is +1 if it is right and -1 if not; c is k over the largest k. */
  protected abstract double gain(int u, double c);

  /** What a row's weight is multiplied by after a member with vote a. The least k is 1. */
  protected abstract double factor(int u, double k, double c, double a);

  @Override
  protected Rounds begin(Instances data, double[] stakes) {
    require(variant >= 0 && variant <= 2, "-variant must be 0, 1 or 2");
    double[] k = data.stream().mapToDouble(row -> stakes[(int) row.classValue()]).toArray();
    double largest = k[Utils.maxIndex(k)];
    double least = k[Utils.minIndex(k)];
    double[] d = Rows.weights(data);
    for (int i = 0; i < d.length; i++) {
      d[i] *= k[i];
    }
    return new Rounds() {
      @Override
      public double[] weights() {
        return Rows.normalised(d);
      }

      @Override
      public double vote(int[] labels) {
        int[] u = new int[d.length];
        double r = 0;
        for (int i = 0; i < d.length; i++) {
          u[i] = labels[i] == data.get(i).classValue() ? 1 : -1;
          r += d[i] * gain(u[i], k[i] / largest);
        }
        if (r < TOLERANCE || r > 1 - TOLERANCE) {
          return 0;
        }
        double a = (float) (Math.log((1 + r) / (1 - r)) / 2);
        for (int i = 0; i < d.length; i++) {
          d[i] *= factor(u[i], k[i] / least, k[i] / largest, a);
        }
        return a;
      }
    };
  }

  @OptionMetadata(
      displayName = "variant",
      description = "Which of the three published rules to follow.",
      commandLineParamName = "variant",
      commandLineParamSynopsis = "-variant <0|1|2>")
  public void setVariant(int value) {
    variant = value;
  }

  public int getVariant() {
    return variant;
  }
}
