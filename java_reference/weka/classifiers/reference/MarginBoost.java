package weka.classifiers.reference;

import java.util.Arrays;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Utils;

/** Gradient descent on a loss of the margin, weighted by the cost of each class. */
public class MarginBoost extends Booster {
  private static final long serialVersionUID = 1L;

  /** The constants are spelt as on the command line. */
  public enum Loss {
    exponential,
    logistic,
    sigmoid;

    /** -c'(z) at each margin, over its largest value. Long steps would overflow without logs. */
    double[] slopes(double[] margins) {
      double[] logs = Arrays.stream(margins).map(this::logSlope).toArray();
      double largest = logs[Utils.maxIndex(logs)];
      return Arrays.stream(logs).map(log -> Math.exp(log - largest)).toArray();
    }

    private double logSlope(double z) {
      switch (this) {
        case exponential:
          return -z;
        case logistic:
          return -Math.max(z, 0) - Math.log1p(Math.exp(-Math.abs(z)));
        default:
          return -2 * (Math.abs(z) + Math.log1p(Math.exp(-2 * Math.abs(z))));
      }
    }
  }

  private static final double MOST_VOTES = 1e200;

  private Loss loss = Loss.exponential;
  private double step = -1;
  private boolean linear;
  private boolean unlabelled;

  @Override
  protected boolean takesEveryRow() {
    return unlabelled;
  }

  @Override
  protected Rounds begin(Instances data, double[] stakes) {
    return new Descent(data, stakes);
  }

  private final class Descent implements Rounds {
    private final Instances data;
    private final boolean[] guessed;
    /** Each row's w times k. */
    private final double[] worth;
    private final double[] margins;
    private final double[][] tally;
    private double total;

    Descent(Instances data, double[] stakes) {
      this.data = data;
      guessed = new boolean[data.size()];
      worth = new double[data.size()];
      margins = new double[data.size()];
      tally = new double[data.size()][data.numClasses()];
      for (int i = 0; i < worth.length; i++) {
        Instance row = data.get(i);
        guessed[i] = row.classIsMissing();
        worth[i] = guessed[i] ? 0 : row.weight() * stakes[(int) row.classValue()];
      }
    }

    @Override
    public double[] weights() {
      return weightsAt(margins);
    }

    private double[] weightsAt(double[] z) {
      double[] weights = loss.slopes(z);
      Arrays.setAll(weights, i -> worth[i] * weights[i]);
      return weights;
    }

    @Override
    public double vote(int[] labels) {
      // How each margin moves as the new member's vote grows from nothing.
      double[] direction = new double[labels.length];
      double[] weights = Rows.normalised(weights());
      double edge = 0;
      for (int i = 0; i < labels.length; i++) {
        int u = labels[i] == data.get(i).classValue() ? 1 : -1;
        direction[i] = linear ? u : u - margins[i];
        edge += weights[i] * direction[i];
      }
      boolean perfect = linear && step == 0 && edge > 1 - TOLERANCE;
      if (edge < TOLERANCE || perfect || total > MOST_VOTES) {
        return 0;
      }
      double vote = 1;
      if (step >= 0 && (linear || total > 0)) {
        vote = (step > 0 ? step : lineSearch(direction)) * (linear ? 1 : total);
      }
      count(labels, vote);
      return vote;
    }

    private double lineSearch(double[] direction) {
      double low = 0;
      double high = 16;
      for (int halving = 0; halving < 32; halving++) {
        double s = (low + high) / 2;
        double along = linear ? s : s / (1 + s);
        double[] moved = new double[margins.length];
        Arrays.setAll(moved, i -> margins[i] + along * direction[i]);
        double[] weights = weightsAt(moved);
        double fall = 0;
        for (int i = 0; i < direction.length; i++) {
          fall += weights[i] * direction[i];
        }
        if (fall > 0) {
          low = s;
        } else {
          high = s;
        }
      }
      return (low + high) / 2;
    }

    private void count(int[] labels, double vote) {
      total += vote;
      for (int i = 0; i < labels.length; i++) {
        Instance row = data.get(i);
        tally[i][labels[i]] += vote;
        if (guessed[i]) {
          row.setClassValue(Utils.maxIndex(tally[i]));
          worth[i] = row.weight();
        }
        double lead = 2 * tally[i][(int) row.classValue()] - total;
        margins[i] = linear ? lead : lead / total;
      }
    }
  }

  @OptionMetadata(
      displayName = "loss",
      description = "The loss of the margin.",
      commandLineParamName = "loss",
      commandLineParamSynopsis = "-loss <exponential|logistic|sigmoid>")
  public void setLoss(Loss value) {
    loss = value;
  }

  public Loss getLoss() {
    return loss;
  }

  @OptionMetadata(
      displayName = "step",
      description = "A vote against the others' total; 0 is a line search, -1 equal votes.",
      commandLineParamName = "step",
      commandLineParamSynopsis = "-step <double>")
  public void setStep(double value) {
    step = value;
  }

  public double getStep() {
    return step;
  }

  @OptionMetadata(
      displayName = "linear",
      description = "Do not divide the margin by the total vote.",
      commandLineParamName = "linear",
      commandLineParamIsFlag = true,
      commandLineParamSynopsis = "-linear")
  public void setLinear(boolean value) {
    linear = value;
  }

  public boolean getLinear() {
    return linear;
  }

  @OptionMetadata(
      displayName = "unlabelled",
      description = "Also learn from rows that have no class.",
      commandLineParamName = "unlabelled",
      commandLineParamIsFlag = true,
      commandLineParamSynopsis = "-unlabelled")
  public void setUnlabelled(boolean value) {
    unlabelled = value;
  }

  public boolean getUnlabelled() {
    return unlabelled;
  }
}
