package weka.classifiers.reference;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.RandomizableMultipleClassifiersCombiner;
import weka.classifiers.meta.Stacking;
import weka.classifiers.meta.WeightedInstancesHandlerWrapper;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;

/** Weka's Stacking, with the report's experts and router, and heeding row weights. */
public class Router extends RandomizableMultipleClassifiersCombiner
    implements WeightedInstancesHandler, WeightedAttributesHandler, Event.Aware {
  private static final long serialVersionUID = 1L;

  private Classifier router;
  private int folds = 7;
  private Stacking stacking;
  private double[] onlyAnswer;
  private int told = Event.UNKNOWN;

  /** Weka's wrapper, with our rule for when to resample. */
  private static final class Expert extends WeightedInstancesHandlerWrapper {
    private static final long serialVersionUID = 1L;

    Expert(Classifier learner, int seed, int event) throws Exception {
      m_Classifier = makeCopy(learner);
      Event.tell(m_Classifier, event);
      m_Seed = seed;
    }

    @Override
    public void buildClassifier(Instances data) throws Exception {
      Rows.fit(m_Classifier, data, m_Seed);
    }
  }

  /** Weka's Stacking gives the router's rows weight 1. */
  private static final class WeightedStacking extends Stacking {
    private static final long serialVersionUID = 1L;

    @Override
    protected Instance metaInstance(Instance row) throws Exception {
      Instance opinions = super.metaInstance(row);
      opinions.setWeight(row.weight());
      return opinions;
    }

    @Override
    public boolean baseClassifiersImplementMoreEfficientBatchPrediction() {
      return false;
    }
  }

  public Router() {
    m_Classifiers = defaultExperts();
    BalancedBagging bagging = new BalancedBagging();
    bagging.setRatio(0.775);
    router = bagging;
  }

  private static Classifier[] defaultExperts() {
    return new Classifier[] {new BalancedBagging(), new ClusteredSampling(), new MarginBoost()};
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    boolean noExperts = Utils.getOptionPos('B', options) < 0;
    super.setOptions(options);
    if (noExperts) {
      m_Classifiers = defaultExperts();
    }
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    getCapabilities().testWithFail(data);
    onlyAnswer = Rows.onlyAnswer(data);
    if (onlyAnswer != null) {
      return;
    }
    int event = Event.settle(told, Rows.byRarity(Rows.byClass(data)));
    Classifier[] experts = new Classifier[m_Classifiers.length];
    for (int j = 0; j < experts.length; j++) {
      experts[j] = new Expert(m_Classifiers[j], m_Seed, event);
    }
    Instances rows = Rows.usable(data);
    stacking = new WeightedStacking();
    stacking.setDoNotCheckCapabilities(true); // or it refuses weights
    stacking.setClassifiers(experts);
    stacking.setMetaClassifier(new Expert(router, m_Seed, event));
    stacking.setNumFolds(Math.min(folds, rows.size()));
    stacking.setSeed(m_Seed);
    stacking.buildClassifier(rows);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return onlyAnswer == null ? stacking.distributionForInstance(row) : onlyAnswer.clone();
  }

  @Override
  public void takeEvent(int value) {
    told = value;
  }

  @Override
  public String toString() {
    return "Router over " + Arrays.toString(m_Classifiers);
  }

  @OptionMetadata(
      displayName = "router",
      description = "The classifier that learns from the experts.",
      commandLineParamName = "M",
      commandLineParamSynopsis = "-M <scheme>")
  public void setRouter(Classifier value) {
    router = value;
  }

  public Classifier getRouter() {
    return router;
  }

  @OptionMetadata(
      displayName = "folds",
      description = "The folds that give the experts' out-of-fold scores.",
      commandLineParamName = "X",
      commandLineParamSynopsis = "-X <int>")
  public void setFolds(int value) {
    folds = value;
  }

  public int getFolds() {
    return folds;
  }
}
