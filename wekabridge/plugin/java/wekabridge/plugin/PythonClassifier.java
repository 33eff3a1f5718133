package wekabridge.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Drawable;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.core.WekaException;
import weka.gui.ProgrammaticProperty;

/**
 * A scheme that Python trains and scores. The subclasses are generated from its declarations and
 * have no fields, so that a saved model still opens after a scheme gains an option.
 */
public abstract class PythonClassifier extends AbstractClassifier
    implements WeightedInstancesHandler, Drawable, TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  private final HashMap<String, Object> values = new HashMap<>();
  private Trained trained;
  private transient boolean onCommandLine;

  protected PythonClassifier() {
    m_BatchSize = "10000";
  }

  /** In the order of the scheme string. */
  protected abstract Setting[] settings();

  protected abstract String about();

  protected final synchronized Object value(Setting setting) {
    if (!values.containsKey(setting.flag)) {
      try {
        values.put(setting.flag, setting.defaultValue());
      } catch (Exception absent) {
        throw new IllegalStateException(absent.getMessage(), absent);
      }
    }
    return values.get(setting.flag);
  }

  protected final synchronized void put(Setting setting, Object value) {
    values.put(setting.flag, value);
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    trained = null;
    getCapabilities().testWithFail(data);
    trained = new Trained(Schemes.write(this), data);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return model().scores(Collections.singletonList(row))[0];
  }

  @Override
  public double[][] distributionsForInstances(Instances rows) throws Exception {
    return model().scores(rows);
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return true;
  }

  /** The editor calls this as the user types, so it never starts Python. */
  @Override
  public Capabilities getCapabilities() {
    Capabilities result = new Capabilities(this);
    result.enableAllAttributes();
    result.enable(Capability.MISSING_VALUES);
    result.enable(Capability.NOMINAL_CLASS);
    result.enable(Capability.UNARY_CLASS);
    result.enable(Capability.MISSING_CLASS_VALUES);
    result.setMinimumNumberInstances(0);
    return result;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    for (Setting setting : settings()) {
      options.add(setting.describe());
    }
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    for (Setting setting : settings()) {
      put(setting, setting.read(options));
    }
    Utils.checkForRemainingOptions(options);
    if (onCommandLine) {
      Worker.prepare(Schemes.write(this));
    }
  }

  /** On the command line, Python can get ready while Weka reads the data. */
  @Override
  public void preExecution() {
    onCommandLine = true;
  }

  @Override
  public String[] getOptions() {
    List<String> words = new ArrayList<>();
    for (Setting setting : settings()) {
      words.addAll(setting.words(value(setting)));
    }
    return words.toArray(new String[0]);
  }

  @Override
  public int graphType() {
    return trained != null && trained.graph.isEmpty() ? NOT_DRAWABLE : TREE;
  }

  @Override
  public String graph() throws Exception {
    if (model().graph.isEmpty()) {
      throw new WekaException("This model has no tree to draw: use a tree as its learner.");
    }
    return trained.graph;
  }

  @Override
  public String toString() {
    return trained == null ? getClass().getSimpleName() + ": no model built yet." : trained.text;
  }

  public String globalInfo() {
    return about() + "\n\nThe work is done in Python by wekabridge, which follows:\n\n"
        + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation report = new TechnicalInformation(TechnicalInformation.Type.MASTERSTHESIS);
    report.setValue(Field.AUTHOR, "Alexandre Pitti");
    report.setValue(Field.YEAR, "2002");
    report.setValue(
        Field.TITLE,
        "Combinaison de classifieurs dans le cas de classes déséquilibrées : "
            + "application à la prévision du risque cardio-vasculaire");
    report.setValue(Field.SCHOOL, "LIP6, Université Pierre et Marie Curie");
    return report;
  }

  /** The model, in wekabridge's own format. */
  public byte[] archive() throws WekaException {
    return model().archive.clone();
  }

  private Trained model() throws WekaException {
    if (trained == null) {
      throw new WekaException(toString());
    }
    return trained;
  }

  // Weka's general options mean nothing to Python, so the editor does not offer them.

  @Override
  @ProgrammaticProperty
  public boolean getDebug() {
    return m_Debug;
  }

  @Override
  @ProgrammaticProperty
  public boolean getDoNotCheckCapabilities() {
    return m_DoNotCheckCapabilities;
  }

  @Override
  @ProgrammaticProperty
  public int getNumDecimalPlaces() {
    return m_numDecimalPlaces;
  }

  @Override
  @ProgrammaticProperty
  public String getBatchSize() {
    return m_BatchSize;
  }
}
