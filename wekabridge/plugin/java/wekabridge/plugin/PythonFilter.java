package wekabridge.plugin;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SparseInstance;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.SimpleBatchFilter;
import weka.filters.SupervisedFilter;
import weka.gui.ProgrammaticProperty;

/** A sampler that Python runs on the first batch. Later batches, the test rows, pass unchanged. */
public abstract class PythonFilter extends SimpleBatchFilter
    implements SupervisedFilter, WeightedInstancesHandler, WeightedAttributesHandler {
  private static final long serialVersionUID = 1L;

  private final HashMap<String, Object> values = new HashMap<>();

  protected abstract Setting[] settings();

  protected abstract String about();

  protected final Object value(Setting setting) {
    return Options.value(values, setting);
  }

  protected final void put(Setting setting, Object value) {
    values.put(setting.flag, value);
  }

  @Override
  protected Instances determineOutputFormat(Instances format) {
    return new Instances(format, 0);
  }

  @Override
  protected Instances process(Instances data) throws Exception {
    if (isFirstBatchDone() || data.isEmpty()) {
      return data;
    }
    Layout layout = new Layout(data);
    Message request = new Message().addText("resample").addText("");
    layout.addColumns(request.addText(Utils.joinOptions(getOptions())));
    layout.addRows(request, data);
    Message reply = Worker.ask(request);
    System.err.print(reply.text(3));
    Instances result = new Instances(data, 0);
    IntBuffer kept = ByteBuffer.wrap(reply.part(1)).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    while (kept.hasRemaining()) {
      result.add(data.get(kept.get()));
    }
    result.addAll(layout.readRows(reply.part(2), data.get(0) instanceof SparseInstance));
    return result;
  }

  @Override
  public Capabilities getCapabilities() {
    return PythonClassifier.capabilities(this);
  }

  @Override
  public Enumeration<Option> listOptions() {
    return Collections.enumeration(Options.describe(settings()));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    m_Debug = Utils.getFlag("output-debug-info", options);
    m_DoNotCheckCapabilities = Utils.getFlag("do-not-check-capabilities", options);
    Options.read(values, settings(), options);
  }

  @Override
  public String[] getOptions() {
    return Options.words(values, settings()).toArray(new String[0]);
  }

  @Override
  public String globalInfo() {
    return about();
  }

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
}
