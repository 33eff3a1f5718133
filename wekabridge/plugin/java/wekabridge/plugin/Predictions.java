package wekabridge.plugin;

import java.io.File;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import weka.classifiers.evaluation.NominalPrediction;
import weka.classifiers.evaluation.Prediction;
import weka.core.Attribute;
import weka.core.WekaPackageManager;

/** A result's predictions, on their way to our page. */
public final class Predictions {
  private Predictions() {}

  /** Has the worker write the page and open it. What it returns, if not empty, is for the user. */
  public static String report(List<Prediction> predictions, Attribute target, int event)
      throws Exception {
    File folder = new File(WekaPackageManager.WEKA_HOME, "wekabridge-report");
    Message request = new Message().addText("report").addText("").addText(folder).addText(event);
    Layout.addColumn(request, target);
    for (Prediction prediction : predictions) {
      ByteBuffer row = ByteBuffer.allocate((target.numValues() + 2) * Double.BYTES);
      row.order(ByteOrder.LITTLE_ENDIAN)
          .asDoubleBuffer()
          .put(((NominalPrediction) prediction).distribution())
          .put(prediction.actual())
          .put(prediction.weight());
      request.add(row.array());
    }
    return Worker.ask(request).text(1);
  }
}
