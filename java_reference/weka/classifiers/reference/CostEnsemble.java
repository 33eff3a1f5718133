package weka.classifiers.reference;

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Paths;
import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.core.Instances;
import weka.core.OptionMetadata;

/** An ensemble that is told what each mistake costs. */
public abstract class CostEnsemble extends Ensemble {
  private static final long serialVersionUID = 1L;

  private double cost;
  private String costMatrix = "";

  protected CostEnsemble(Classifier learner) {
    super(learner);
  }

  /** True classes are in rows. */
  protected CostMatrix costs(Instances data) throws Exception {
    require(cost >= 0, "-cost must not be negative");
    if (!costMatrix.isEmpty()) {
      CostMatrix given = givenMatrix();
      require(cost == 0, "give -cost or -cost-matrix, not both");
      require(given.size() == data.numClasses(), "-cost-matrix needs one row for each class");
      return given;
    }
    Instances[] parts = Rows.byClass(data);
    double heaviest = 0;
    for (Instances part : parts) {
      heaviest = Math.max(heaviest, part.sumOfWeights());
    }
    CostMatrix matrix = new CostMatrix(parts.length);
    for (int truth = 0; truth < parts.length; truth++) {
      double mistake;
      if (cost > 0) {
        mistake = truth == event ? cost : 1;
      } else {
        mistake = parts[truth].isEmpty() ? 1 : heaviest / parts[truth].sumOfWeights();
      }
      for (int answer = 0; answer < parts.length; answer++) {
        matrix.setElement(truth, answer, answer == truth ? 0 : mistake);
      }
    }
    return matrix;
  }

  private CostMatrix givenMatrix() throws Exception {
    if (costMatrix.trim().startsWith("[")) {
      return CostMatrix.parseMatlab(costMatrix);
    }
    try (Reader file = Files.newBufferedReader(Paths.get(costMatrix))) {
      return new CostMatrix(file);
    }
  }

  @OptionMetadata(
      displayName = "cost",
      description = "False alarms that a missed event is worth; 0 for inverse class frequencies.",
      commandLineParamName = "cost",
      commandLineParamSynopsis = "-cost <double>")
  public void setCost(double value) {
    cost = value;
  }

  public double getCost() {
    return cost;
  }

  @OptionMetadata(
      displayName = "costMatrix",
      description = "The cost of each mistake, with true classes in rows.",
      commandLineParamName = "cost-matrix",
      commandLineParamSynopsis = "-cost-matrix <[0 1; 23 0] or a .cost file>")
  public void setCostMatrix(String value) {
    costMatrix = value;
  }

  public String getCostMatrix() {
    return costMatrix;
  }
}
