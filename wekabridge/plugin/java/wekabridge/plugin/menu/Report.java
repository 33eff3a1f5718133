package wekabridge.plugin.menu;

import java.util.ArrayList;
import javax.swing.JMenu;
import javax.swing.JMenuItem;
import javax.swing.JOptionPane;
import javax.swing.SwingUtilities;
import weka.classifiers.evaluation.Prediction;
import weka.core.Attribute;
import weka.gui.visualize.plugins.VisualizePlugin;
import wekabridge.plugin.Predictions;

/** Under "Plugins" in the menu of any classifier's result: our page, with each class as the event. */
public final class Report implements VisualizePlugin {
  @Override
  public JMenuItem getVisualizeMenuItem(ArrayList<Prediction> predictions, Attribute target) {
    JMenu menu = new JMenu("Curves and thresholds");
    menu.setEnabled(predictions != null && !predictions.isEmpty() && target != null && target.isNominal());
    for (int c = 0; menu.isEnabled() && c < target.numValues(); c++) {
      int event = c;
      Runnable open = () -> open(predictions, target, event);
      menu.add(target.value(c)).addActionListener(click -> new Thread(open).start());
    }
    return menu;
  }

  private static void open(ArrayList<Prediction> predictions, Attribute target, int event) {
    String problem;
    try {
      problem = Predictions.report(predictions, target, event);
    } catch (Exception failure) {
      problem = String.valueOf(failure.getMessage());
    }
    String shown = problem;
    if (!shown.isEmpty()) {
      SwingUtilities.invokeLater(() -> JOptionPane.showMessageDialog(null, shown));
    }
  }

  @Override
  public String getMinVersion() {
    return "3.8.6";
  }

  @Override
  public String getMaxVersion() {
    return "4.0.0";
  }

  @Override
  public String getDesignVersion() {
    return "3.9.7";
  }
}
