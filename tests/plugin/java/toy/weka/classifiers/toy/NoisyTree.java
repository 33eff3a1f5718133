package weka.classifiers.toy;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** J48 from another package, which writes straight to the process's standard output. */
public class NoisyTree extends J48 {
  private static final long serialVersionUID = 1L;

  private final org.example.Notebook notebook = new org.example.Notebook();

  @Override
  public void buildClassifier(Instances data) throws Exception {
    new FileOutputStream(FileDescriptor.out).write("noise\n".getBytes("UTF-8"));
    super.buildClassifier(data);
  }
}
