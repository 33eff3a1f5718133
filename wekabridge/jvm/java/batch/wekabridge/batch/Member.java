package wekabridge.batch;

import weka.classifiers.Classifier;
import weka.core.BatchPredictor;
import weka.core.Drawable;
import weka.core.Instances;

/** A fitted classifier. Weka's keep state while they score, so one thread has it at a time. */
public final class Member {
  final Classifier classifier;

  Member(Classifier classifier) {
    this.classifier = classifier;
  }

  /** Members by rows by classes, flat. */
  public static double[] score(Member[] members, Table table, int threads) throws Throwable {
    Instances data = table.select(null, null, null);
    int each = Math.multiplyExact(data.size(), data.numClasses());
    double[] out = new double[Math.multiplyExact(members.length, each)];
    // Waking a thread takes longer than scoring a few rows.
    int useful = out.length < 2000 ? 1 : threads;
    Pool.forEach(members.length, useful, j -> members[j].score(data, out, j * each));
    return out;
  }

  public synchronized String text() {
    return classifier.toString();
  }

  public synchronized String graph() throws Exception {
    boolean tree =
        classifier instanceof Drawable && ((Drawable) classifier).graphType() == Drawable.TREE;
    return tree ? ((Drawable) classifier).graph() : null;
  }

  private synchronized void score(Instances data, double[] out, int start) throws Exception {
    double[][] batch = null;
    if (classifier instanceof BatchPredictor
        && ((BatchPredictor) classifier).implementsMoreEfficientBatchPrediction()) {
      batch = ((BatchPredictor) classifier).distributionsForInstances(new Instances(data));
    }
    int classes = data.numClasses();
    for (int i = 0; i < data.size(); i++) {
      double[] scores = batch == null ? classifier.distributionForInstance(data.get(i)) : batch[i];
      System.arraycopy(scores, 0, out, start + i * classes, classes);
    }
  }
}
