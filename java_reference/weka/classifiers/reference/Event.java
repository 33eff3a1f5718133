package weka.classifiers.reference;

import java.util.List;
import weka.classifiers.Classifier;

/**
 * The class that costs and ratios are about. The outermost scheme settles it and tells the schemes
 * inside it, since their rows may have been rebalanced.
 */
public final class Event {
  /** A scheme that has not been told takes the rarest class of its rows. */
  static final int UNKNOWN = -1;

  private Event() {}

  /** A scheme that can be told. */
  public interface Aware {
    void takeEvent(int event);
  }

  public static void tell(Classifier learner, int event) {
    if (learner instanceof Aware) {
      ((Aware) learner).takeEvent(event);
    }
  }

  static int settle(int told, List<Integer> byRarity) {
    return told == UNKNOWN ? byRarity.get(0) : told;
  }
}
