package weka.classifiers.reference;

/** Boosting in which dear rows gain weight faster when missed, and lose it more slowly. */
public class AdaCost extends CostBooster {
  private static final long serialVersionUID = 1L;

  @Override
  protected double gain(int u, double c) {
    return variant == 2 ? u : u * adjustment(u, c);
  }

  @Override
  protected double factor(int u, double k, double c, double a) {
    return Math.exp(-a * u * adjustment(u, c));
  }

  private double adjustment(int u, double c) {
    return variant == 0 ? (1 - u * c) / 2 : c;
  }
}
