package weka.classifiers.reference;

import weka.classifiers.Classifier;
import weka.classifiers.RandomizableIteratedSingleClassifierEnhancer;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Randomizable;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;

/** A scheme with one base learner (-W), a number of members (-I) and a seed (-S). */
public abstract class Ensemble extends RandomizableIteratedSingleClassifierEnhancer
    implements WeightedInstancesHandler, WeightedAttributesHandler, Event.Aware {
  private static final long serialVersionUID = 1L;

  private final String defaultLearner;
  private double[] onlyAnswer;
  private int told = Event.UNKNOWN;
  protected int event;

  protected Ensemble(Classifier learner) {
    m_Classifier = learner;
    defaultLearner = learner.getClass().getName();
  }

  /** The data has at least two classes. */
  protected abstract void fit(Instances data) throws Exception;

  protected abstract double[] scores(Instance row) throws Exception;

  /** Whether `fit` also gets the rows that have no class or no weight. */
  protected boolean takesEveryRow() {
    return false;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    require(m_NumIterations > 0, "-I must be at least 1");
    onlyAnswer = Rows.onlyAnswer(data);
    if (onlyAnswer == null) {
      event = Event.settle(told, Rows.byRarity(Rows.byClass(data)));
      fit(takesEveryRow() ? new Instances(data) : Rows.usable(data));
    }
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return onlyAnswer == null ? scores(row) : onlyAnswer.clone();
  }

  @Override
  public void takeEvent(int value) {
    told = value;
  }

  /** A copy of the base learner that knows the event. */
  protected Classifier learner() throws Exception {
    Classifier copy = makeCopy(m_Classifier);
    Event.tell(copy, event);
    return copy;
  }

  /** A copy of the base learner, given the seed and fitted. */
  protected Classifier member(Instances data, int seed) throws Exception {
    Classifier member = learner();
    if (member instanceof Randomizable) {
      ((Randomizable) member).setSeed(seed);
    }
    return Rows.fit(member, data, seed);
  }

  protected static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.disableAllClasses();
    result.disableAllClassDependencies();
    result.enable(Capability.NOMINAL_CLASS);
    result.enable(Capability.MISSING_CLASS_VALUES);
    result.setMinimumNumberInstances(0);
    return result;
  }

  @Override
  protected String defaultClassifierString() {
    return defaultLearner;
  }

  @Override
  protected int defaultNumberOfIterations() {
    return 30;
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + " of " + getClassifierSpec();
  }
}
