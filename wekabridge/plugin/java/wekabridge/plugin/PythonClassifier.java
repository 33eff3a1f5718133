package wekabridge.plugin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.CapabilitiesHandler;
import weka.core.Drawable;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.TechnicalInformationHandler;
import weka.core.WeightedInstancesHandler;
import weka.core.WekaException;
import weka.gui.ProgrammaticProperty;

/**
 * A scheme that Python trains and scores. The subclasses are generated from its declarations and
 * have no fields, so that a saved model still opens after a scheme gains an option.
 */
public abstract class PythonClassifier extends AbstractClassifier
    implements WeightedInstancesHandler, Drawable, TechnicalInformationHandler, AdditionalMeasureProducer {
  private static final long serialVersionUID = 1L;
  private static final String CPU_MEASURE = "measureCPU_Time_training";

  // Weka's general options. They change no result.
  private static final String USUAL_BATCH = "10000";
  private static final Setting BATCH_SIZE =
      new Setting.Whole("-batch-size", "a whole number", "Rows scored at a time.", USUAL_BATCH);
  private static final Setting DECIMALS =
      new Setting.Whole("-num-decimal-places", "a whole number", "Accepted, to no effect.", "2");
  private static final Setting DEBUG =
      new Setting.Switch("-output-debug-info", "", "Accepted, to no effect.", "");
  private static final Setting UNCHECKED =
      new Setting.Switch("-do-not-check-capabilities", "", "Skip Weka's check of the data.", "");

  private final HashMap<String, Object> values = new HashMap<>();
  private Trained trained;
  private transient boolean onCommandLine;

  protected PythonClassifier() {
    m_BatchSize = USUAL_BATCH;
  }

  /** In the order of the scheme string. */
  protected abstract Setting[] settings();

  protected abstract String about();

  protected final synchronized Object value(Setting setting) {
    return Options.value(values, setting);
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
    return capabilities(this);
  }

  static Capabilities capabilities(CapabilitiesHandler owner) {
    Capabilities result = new Capabilities(owner);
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
    List<Option> options = Options.describe(settings());
    options.addAll(Options.describe(BATCH_SIZE, DECIMALS, DEBUG, UNCHECKED));
    return Collections.enumeration(options);
  }

  @Override
  public synchronized void setOptions(String[] options) throws Exception {
    m_BatchSize = BATCH_SIZE.read(options).toString();
    m_numDecimalPlaces = (Integer) DECIMALS.read(options);
    m_Debug = (Boolean) DEBUG.read(options);
    m_DoNotCheckCapabilities = (Boolean) UNCHECKED.read(options);
    Options.read(values, settings(), options);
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
  public synchronized String[] getOptions() {
    List<String> words = new ArrayList<>(DEBUG.words(m_Debug));
    words.addAll(UNCHECKED.words(m_DoNotCheckCapabilities));
    words.addAll(BATCH_SIZE.wordsIfChanged(m_BatchSize));
    words.addAll(DECIMALS.wordsIfChanged(m_numDecimalPlaces));
    words.addAll(Options.words(values, settings()));
    return words.toArray(new String[0]);
  }

  /** The Experimenter's own CPU columns time only the thread that waits for the worker. */
  @Override
  public Enumeration<String> enumerateMeasures() {
    return Collections.enumeration(Collections.singletonList(CPU_MEASURE));
  }

  @Override
  public double getMeasure(String name) {
    if (!CPU_MEASURE.equalsIgnoreCase(name)) {
      throw new IllegalArgumentException(name + " is not a measure of " + getClass().getSimpleName());
    }
    return trained == null ? Double.NaN : trained.cpuSeconds;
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

  // Weka's general options change no result, so the editor does not offer them.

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
