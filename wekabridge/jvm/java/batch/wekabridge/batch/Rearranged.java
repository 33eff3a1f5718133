package wekabridge.batch;

import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.BatchPredictor;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.Utils;

/** A model that Weka saved. Our rows have the class last; it gets them as it was trained. */
public final class Rearranged extends AbstractClassifier {
  private static final long serialVersionUID = 1L;

  private final Classifier model;
  private final Instances header;

  private Rearranged(Classifier model, Instances header) {
    this.model = model;
    this.header = new Instances(header, 0);
  }

  public static Member member(Classifier model, Instances header) {
    return new Member(new Rearranged(model, header));
  }

  @Override
  public void buildClassifier(Instances data) {
    throw new UnsupportedOperationException("the model is already trained");
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return model.distributionForInstance(asTrained(row));
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return model instanceof BatchPredictor
        && ((BatchPredictor) model).implementsMoreEfficientBatchPrediction();
  }

  @Override
  public double[][] distributionsForInstances(Instances rows) throws Exception {
    Instances batch = new Instances(header, rows.size());
    rows.forEach(row -> batch.add(asTrained(row)));
    return ((BatchPredictor) model).distributionsForInstances(batch);
  }

  @Override
  public String toString() {
    return model.toString();
  }

  private Instance asTrained(Instance row) {
    double[] inputs = row.toDoubleArray();
    double[] cells = new double[header.numAttributes()];
    for (int j = 0, next = 0; j < cells.length; j++) {
      cells[j] = j == header.classIndex() ? Utils.missingValue() : inputs[next++];
    }
    Instance moved =
        row instanceof SparseInstance ? new SparseInstance(1, cells) : new DenseInstance(1, cells);
    moved.setDataset(header);
    return moved;
  }
}
