import java.awt.Component;
import java.awt.Container;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.Window;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.Set;
import javax.swing.AbstractButton;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JTabbedPane;
import javax.swing.JTree;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;

/** A Java agent that only looks: it keeps a file up to date with what the windows show, and where. */
public final class Probe {
  private final StringBuilder out = new StringBuilder();

  public static void premain(String file) {
    if (Boolean.getBoolean("java.awt.headless")) {
      return; // the worker's JVM gets the same options
    }
    Thread thread = new Thread(() -> watch(Paths.get(file)));
    thread.setDaemon(true);
    thread.start();
  }

  private static void watch(Path file) {
    try {
      while (true) {
        Thread.sleep(100);
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        if (threads.stream().anyMatch(each -> each.getName().startsWith("AWT-EventQueue"))) {
          Probe probe = new Probe();
          SwingUtilities.invokeAndWait(probe::windows);
          Path draft = Files.write(Paths.get(file + ".new"), probe.out.toString().getBytes("UTF-8"));
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
      }
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }

  private void windows() {
    for (Window window : Window.getWindows()) {
      visit(window);
    }
  }

  private void visit(Component c) {
    if (!c.isShowing()) {
      return;
    }
    note(c, c.getClass().getSimpleName(), text(c), new Rectangle(c.getSize()));
    for (int i = 0; c instanceof JTabbedPane && i < ((JTabbedPane) c).getTabCount(); i++) {
      JTabbedPane tabs = (JTabbedPane) c;
      if (tabs.isEnabledAt(i)) {
        note(c, "tab", tabs.getTitleAt(i), tabs.getBoundsAt(i));
      }
    }
    for (int i = 0; c instanceof JTree && i < ((JTree) c).getRowCount(); i++) {
      JTree tree = (JTree) c;
      note(c, "node", tree.getPathForRow(i).getLastPathComponent(), tree.getRowBounds(i));
    }
    for (int i = 0; c instanceof JList && i < ((JList<?>) c).getModel().getSize(); i++) {
      JList<?> list = (JList<?>) c;
      note(c, "item", list.getModel().getElementAt(i), list.getCellBounds(i, i));
    }
    if (c instanceof Container) {
      for (Component child : ((Container) c).getComponents()) {
        visit(child);
      }
    }
  }

  private static String text(Component c) {
    if (c instanceof AbstractButton) {
      return ((AbstractButton) c).getText();
    } else if (c instanceof JLabel) {
      return ((JLabel) c).getText();
    } else if (c instanceof JFrame) {
      return ((JFrame) c).getTitle();
    }
    return c instanceof JTextComponent ? ((JTextComponent) c).getText() : "";
  }

  private void note(Component c, String kind, Object text, Rectangle box) {
    if (c.isEnabled() && box != null) {
      Point corner = c.getLocationOnScreen();
      byte[] bytes = String.valueOf(text).getBytes(StandardCharsets.UTF_8);
      out.append(kind + "," + Base64.getEncoder().encodeToString(bytes) + ",");
      out.append((corner.x + box.x) + "," + (corner.y + box.y) + ",");
      out.append(box.width + "," + box.height + "\n");
    }
  }
}
