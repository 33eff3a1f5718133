import java.util.Arrays;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.WekaPackageManager;
import weka.core.converters.ConverterUtils.DataSource;

/** `PluginTimer folds|row DATA SECONDS SCHEME...` prints each scheme's median time, in seconds. */
public final class PluginTimer {
  private interface Work {
    void run(int round) throws Exception;
  }

  public static void main(String[] args) throws Exception {
    WekaPackageManager.loadPackages(false, true, false);
    Instances data = DataSource.read(args[1]);
    data.setClassIndex(data.numAttributes() - 1);
    Work[] works = new Work[args.length - 3];
    for (int j = 0; j < works.length; j++) {
      String[] words = Utils.splitOptions(args[j + 3]);
      String[] options = Arrays.copyOfRange(words, 1, words.length);
      Classifier scheme = AbstractClassifier.forName(words[0], options);
      if (args[0].equals("row")) {
        scheme.buildClassifier(data);
        works[j] = round -> scheme.distributionForInstance(data.get(round % data.size()));
      } else {
        works[j] = round -> new Evaluation(data).crossValidateModel(scheme, data, 10, new Random(1));
      }
    }
    double seconds = Double.parseDouble(args[2]);
    takeTurns(works, seconds); // warms both sides of the pipe
    for (double[] times : takeTurns(works, seconds)) {
      Arrays.sort(times);
      System.out.println("seconds " + times[times.length / 2]);
    }
  }

  /** Each work's times, from rounds that go on for about `seconds`. */
  private static double[][] takeTurns(Work[] works, double seconds) throws Exception {
    double[][] times = new double[works.length][0];
    long end = System.nanoTime() + (long) (seconds * 1e9);
    for (int round = 0; round == 0 || (System.nanoTime() < end && round < 5000); round++) {
      for (int j = 0; j < works.length; j++) {
        times[j] = Arrays.copyOf(times[j], round + 1);
        long start = System.nanoTime();
        works[j].run(round);
        times[j][round] = (System.nanoTime() - start) / 1e9;
      }
    }
    return times;
  }
}
