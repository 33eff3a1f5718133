package weka.classifiers.reference;

import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.clusterers.SimpleKMeans;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Utils;

/** A BalancedBagging expert in each k-means cluster; the nearest experts vote on a row. */
public class ClusteredSampling extends Ensemble {
  private static final long serialVersionUID = 1L;

  /** A cluster with fewer rows of a class than this borrows the rest. */
  private static final int FEWEST = 20;

  private int clusters = 4;
  private int nearest = 4;
  private double ratio = 1;
  private double[] fill;
  private SimpleKMeans kMeans;

  public ClusteredSampling() {
    super(new SMO());
  }

  @Override
  protected void fit(Instances data) throws Exception {
    require(nearest > 0, "-nearest must be at least 1");
    Instances points = cluster(data);
    double[][] distances = points.stream().map(this::squaredDistances).toArray(double[][]::new);
    Random seeds = new Random(m_Seed);
    m_Classifiers = new Classifier[kMeans.numberOfClusters()];
    for (int j = 0; j < m_Classifiers.length; j++) {
      BalancedBagging expert = new BalancedBagging();
      expert.setClassifier(m_Classifier);
      expert.setNumIterations(m_NumIterations);
      expert.setRatio(ratio);
      expert.takeEvent(event);
      expert.setSeed(seeds.nextInt());
      expert.buildClassifier(rowsOf(j, data, distances));
      m_Classifiers[j] = expert;
    }
  }

  /** Returns the rows as k-means saw them: with no class and no gaps. */
  private Instances cluster(Instances data) throws Exception {
    fill = IntStream.range(0, data.numAttributes()).mapToDouble(j -> typical(data, j)).toArray();
    Instances points = new Instances(data, data.size());
    points.setClassIndex(-1);
    points.deleteAttributeAt(data.classIndex());
    data.forEach(row -> points.add(point(row)));
    kMeans = new SimpleKMeans();
    kMeans.setDoNotCheckCapabilities(true); // attribute weights are for the experts alone
    kMeans.setNumClusters(clusters);
    kMeans.setPreserveInstancesOrder(true);
    kMeans.setSeed(m_Seed);
    kMeans.buildClusterer(points);
    return points;
  }

  private static double typical(Instances data, int column) {
    if (data.attribute(column).isNominal()) {
      // meanOrMode would truncate the weights.
      return Utils.maxIndex(data.attributeStats(column).nominalWeights);
    }
    // A constant's mean can be a last place off, which scaling would make the whole range.
    DoubleSummaryStatistics known =
        Arrays.stream(data.attributeToDoubleArray(column))
            .filter(value -> !Utils.isMissingValue(value))
            .summaryStatistics();
    return known.getMin() == known.getMax() ? known.getMin() : data.meanOrMode(column);
  }

  private Instance point(Instance row) {
    Instance point = new DenseInstance(row.weight(), row.toDoubleArray());
    point.replaceMissingValues(fill);
    point.deleteAttributeAt(row.classIndex());
    return point;
  }

  /** With a cut-off, Weka's Euclidean distance leaves out the square root. */
  private double[] squaredDistances(Instance point) {
    return kMeans.getClusterCentroids().stream()
        .mapToDouble(c -> kMeans.getDistanceFunction().distance(point, c, Double.POSITIVE_INFINITY))
        .toArray();
  }

  /** A cluster's own rows and those that it borrows, in the data's order. */
  private static Instances rowsOf(int cluster, Instances data, double[][] distances) {
    boolean[] taken = new boolean[data.size()];
    int[] counts = new int[data.numClasses()];
    for (int i = 0; i < taken.length; i++) {
      taken[i] = Utils.minIndex(distances[i]) == cluster;
      counts[(int) data.get(i).classValue()] += taken[i] ? 1 : 0;
    }
    for (int i : ascending(Arrays.stream(distances).mapToDouble(d -> d[cluster]).toArray())) {
      int c = (int) data.get(i).classValue();
      if (!taken[i] && counts[c] < FEWEST) {
        taken[i] = true;
        counts[c]++;
      }
    }
    Instances rows = new Instances(data, 0);
    IntStream.range(0, taken.length).filter(i -> taken[i]).forEach(i -> rows.add(data.get(i)));
    return rows;
  }

  /** Not Utils.stableSort, which takes values within 1e-6 of each other for equal. */
  private static int[] ascending(double[] values) {
    return IntStream.range(0, values.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> values[i]))
        .mapToInt(i -> i)
        .toArray();
  }

  @Override
  protected double[] scores(Instance row) throws Exception {
    double[] distances = squaredDistances(point(row));
    double[] sum = new double[row.numClasses()];
    for (int j : Arrays.stream(ascending(distances)).limit(nearest).sorted().toArray()) {
      double[] distribution = m_Classifiers[j].distributionForInstance(row);
      double say = distribution[Utils.maxIndex(distribution)] / (distances[j] + 1e-6);
      for (int c = 0; c < sum.length; c++) {
        sum[c] += say * distribution[c];
      }
    }
    return Rows.normalised(sum);
  }

  @OptionMetadata(
      displayName = "clusters",
      description = "The number of k-means clusters.",
      commandLineParamName = "clusters",
      commandLineParamSynopsis = "-clusters <int>")
  public void setClusters(int value) {
    clusters = value;
  }

  public int getClusters() {
    return clusters;
  }

  @OptionMetadata(
      displayName = "nearest",
      description = "The most clusters that vote on a row.",
      commandLineParamName = "nearest",
      commandLineParamSynopsis = "-nearest <int>")
  public void setNearest(int value) {
    nearest = value;
  }

  public int getNearest() {
    return nearest;
  }

  @OptionMetadata(
      displayName = "ratio",
      description = "The ratio of each cluster's BalancedBagging.",
      commandLineParamName = "ratio",
      commandLineParamSynopsis = "-ratio <double>")
  public void setRatio(double value) {
    ratio = value;
  }

  public double getRatio() {
    return ratio;
  }
}
