package weka.classifiers.toy;

import java.io.File;
import weka.classifiers.rules.ZeroR;
import weka.core.Instances;

/** A build that never ends. It leaves a file in the Weka home to say that it has begun. */
public class Endless extends ZeroR {
  private static final long serialVersionUID = 1L;

  @Override
  public void buildClassifier(Instances data) throws Exception {
    new File(System.getenv("WEKA_HOME"), "begun").createNewFile();
    Thread.sleep(Long.MAX_VALUE);
  }
}
