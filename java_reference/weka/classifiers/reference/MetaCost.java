package weka.classifiers.reference;

import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.classifiers.trees.J48;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Relabels each row with its class of least expected cost under a bag, and fits one model. */
public class MetaCost extends CostEnsemble {
  private static final long serialVersionUID = 1L;

  private Classifier model;

  public MetaCost() {
    super(new J48());
  }

  @Override
  protected void fit(Instances data) throws Exception {
    CostMatrix costs = costs(data);
    BalancedBagging bag = new BalancedBagging();
    bag.setPlain(true);
    bag.takeEvent(event);
    bag.setClassifier(m_Classifier);
    bag.setNumIterations(m_NumIterations);
    bag.setSeed(m_Seed);
    bag.buildClassifier(data);
    Instances relabelled = Rows.weighted(data, Rows.weights(data));
    for (Instance row : relabelled) {
      row.setClassValue(Utils.minIndex(costs.expectedCosts(bag.distributionForInstance(row))));
    }
    model = Rows.fit(learner(), relabelled, m_Seed);
  }

  @Override
  protected double[] scores(Instance row) throws Exception {
    return model.distributionForInstance(row);
  }
}
