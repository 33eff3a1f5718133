import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.BatchPredictor;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.SerializationHelper;
import weka.core.Utils;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;
import weka.core.converters.ConverterUtils.DataSource;

/** A plain Weka process that stays up between commands, one to a line, so that tests start one. */
public final class Host {
  private static Classifier model;
  private static Thread building;
  private static volatile String outcome;

  public static void main(String[] args) throws Exception {
    System.setOut(new PrintStream(System.out, true, "UTF-8"));
    System.setErr(System.out);
    WekaPackageManager.loadPackages(false, true, false);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = Utils.splitOptions(line);
      System.out.println("\n<<<");
      try {
        run(words[0], Arrays.copyOfRange(words, 1, words.length));
      } catch (Throwable thrown) {
        System.out.println("thrown: " + thrown.getMessage());
      }
      System.out.println("\n>>>");
    }
  }

  private static void run(String command, String[] args) throws Exception {
    switch (command) {
      case "main":
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
        break;
      case "configuration":
        System.out.println(Utils.toCommandLine(AbstractClassifier.makeCopy(scheme(args[0]))));
        break;
      case "build":
        Instances training = data(args[1]);
        for (int left = args.length > 2 ? Integer.parseInt(args[2]) : 1; left > 0; left--) {
          model = scheme(args[0]);
          model.buildClassifier(training);
        }
        System.out.println(model);
        break;
      case "load":
        model = (Classifier) SerializationHelper.read(args[0]);
        break;
      case "scores":
        double[][] batch = ((BatchPredictor) model).distributionsForInstances(data(args[0]));
        System.out.println(Arrays.deepToString(batch));
        break;
      case "rows":
        Instances rows = data(args[0]);
        double[][] scores = new double[rows.size()][];
        for (int i = 0; i < scores.length; i++) {
          scores[i] = model.distributionForInstance(rows.get(i));
        }
        System.out.println(Arrays.deepToString(scores));
        break;
      case "begin":
        begin(scheme(args[0]), data(args[1]));
        break;
      case "stop":
        building.interrupt();
        // falls through
      case "finish":
        building.join();
        System.out.println(outcome);
        break;
      default:
        throw new IllegalArgumentException(command);
    }
  }

  private static void begin(Classifier scheme, Instances data) {
    building =
        new Thread(
            () -> {
              try {
                new Evaluation(data).crossValidateModel(scheme, data, 2, new Random(1));
                outcome = "finished";
              } catch (Exception thrown) {
                outcome = thrown.getMessage();
              }
            });
    building.setDaemon(true);
    building.start();
  }

  private static Classifier scheme(String text) throws Exception {
    String[] words = Utils.splitOptions(text);
    Classifier scheme = (Classifier) WekaPackageClassLoaderManager.objectForName(words[0]);
    ((OptionHandler) scheme).setOptions(Arrays.copyOfRange(words, 1, words.length));
    return scheme;
  }

  private static Instances data(String path) throws Exception {
    Instances data = DataSource.read(path);
    data.setClass(data.attribute("outcome"));
    return data;
  }
}
