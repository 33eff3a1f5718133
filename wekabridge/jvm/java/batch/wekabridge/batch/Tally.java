package wekabridge.batch;

import java.util.Arrays;
import weka.classifiers.Evaluation;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/** Hands a batch of predictions to Weka's Evaluation. */
public final class Tally {
  private Tally() {}

  /** The header holds the class alone. Scores are rows by classes, flat. */
  public static void record(
      Evaluation evaluation, Instances header, double[] scores, int[] labels, double[] weights)
      throws Exception {
    int classes = header.numClasses();
    for (int i = 0; i < labels.length; i++) {
      Instance row = new DenseInstance(weights[i], new double[] {labels[i]});
      row.setDataset(header);
      evaluation.evaluateModelOnceAndRecordPrediction(
          Arrays.copyOfRange(scores, i * classes, (i + 1) * classes), row);
    }
  }
}
