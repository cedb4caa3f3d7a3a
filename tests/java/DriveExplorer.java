import java.awt.Component;
import java.awt.Container;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.Robot;
import java.awt.Toolkit;
import java.awt.Window;
import java.awt.event.InputEvent;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import javax.imageio.ImageIO;
import javax.swing.AbstractButton;
import javax.swing.JLabel;
import javax.swing.JTabbedPane;
import javax.swing.JTree;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;
import javax.swing.tree.TreePath;
import meka.gui.explorer.ClassifyTab;
import meka.gui.explorer.Explorer;
import weka.gui.PropertyPanel;

/** Works MEKA's real Explorer with the mouse. Arguments: data file, folder for screenshots. */
public final class DriveExplorer {
  private static Robot mouse;

  private DriveExplorer() {}

  public static void main(String[] args) {
    try {
      mouse = new Robot();
      try {
        drive(args[0], args[1]);
      } finally {
        shoot(args[1], "last");
      }
      System.exit(0);
    } catch (Exception fault) {
      fault.printStackTrace();
      System.exit(1);
    }
  }

  private static void drive(String data, String folder) throws Exception {
    Explorer.main(new String[] {data});
    JTabbedPane tabs = await(JTabbedPane.class, t -> t.indexOfTab("Classify") >= 0 && t.isEnabledAt(t.indexOfTab("Classify")));
    click(tabs, onSwing(() -> tabs.getBoundsAt(tabs.indexOfTab("Classify"))));
    await(ClassifyTab.class, tab -> true);
    press("Choose");
    JTree tree = await(JTree.class, any -> true);
    int row = onSwing(() -> listAndFind(tree, "PyEPS"));
    shoot(folder, "chooser");
    click(tree, onSwing(() -> tree.getRowBounds(row)));

    PropertyPanel chosen = await(PropertyPanel.class, any -> true);
    click(chosen, new Rectangle(chosen.getSize()));
    await(JLabel.class, label -> String.valueOf(label.getText()).contains("voteThreshold"));
    shoot(folder, "form");
    // Not by the mouse, which can miss a window that has only just opened.
    AbstractButton ok = await(AbstractButton.class, button -> "OK".equals(button.getText()));
    SwingUtilities.invokeAndWait(ok::doClick);

    press("Start");
    await(AbstractButton.class, button -> "Stop".equals(button.getText()) && button.isEnabled());
    JTextComponent result = await(JTextComponent.class, text -> text.getText().contains("Accuracy"));
    System.out.println(result.getText());
    onSwing(() -> {
      result.setCaretPosition(result.getText().indexOf("== Predictive"));
      return null;
    });
    shoot(folder, "result");

    // A Python that is still running would be done before Stop is pressed.
    ProcessHandle resting = ProcessHandle.current().children().findAny().get();
    resting.destroyForcibly();
    resting.onExit().get();
    press("Start");
    until(() -> ProcessHandle.current().children().findAny().orElse(null));
    press("Stop");
    until(() -> ProcessHandle.current().children().count() == 0 ? true : null);
    await(JLabel.class, label -> String.valueOf(label.getText()).contains("Training was stopped"));
    System.out.println("stopped");
  }

  private static int listAndFind(JTree tree, String name) {
    int found = -1;
    for (int row = 0; row < tree.getRowCount(); row++) {
      tree.expandRow(row);
      TreePath path = tree.getPathForRow(row);
      System.out.println("listed " + path.getLastPathComponent());
      found = path.getLastPathComponent().toString().equals(name) ? row : found;
    }
    tree.scrollRowToVisible(found + 5);
    tree.scrollRowToVisible(found);
    return found;
  }

  private static void press(String label) throws Exception {
    AbstractButton button = await(AbstractButton.class, b -> label.equals(b.getText()) && b.isEnabled());
    click(button, new Rectangle(button.getSize()));
  }

  private static void click(Component component, Rectangle part) throws Exception {
    mouse.waitForIdle();
    Point corner = onSwing(component::getLocationOnScreen);
    mouse.mouseMove(corner.x + (int) part.getCenterX(), corner.y + (int) part.getCenterY());
    mouse.mousePress(InputEvent.BUTTON1_DOWN_MASK);
    mouse.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
    mouse.waitForIdle();
  }

  private static void shoot(String folder, String name) throws Exception {
    mouse.waitForIdle();
    Rectangle screen = new Rectangle(Toolkit.getDefaultToolkit().getScreenSize());
    ImageIO.write(mouse.createScreenCapture(screen), "png", new File(folder, name + ".png"));
  }

  private static <T> T await(Class<T> type, Predicate<T> wanted) throws Exception {
    return until(() -> {
      List<Component> all = new ArrayList<>(List.of(Window.getWindows()));
      for (int i = 0; i < all.size(); i++) {
        if (all.get(i) instanceof Container) {
          all.addAll(List.of(((Container) all.get(i)).getComponents()));
        }
      }
      return all.stream().filter(Component::isShowing).filter(type::isInstance).map(type::cast)
          .filter(wanted).findFirst().orElse(null);
    });
  }

  private static <T> T until(Callable<T> look) throws Exception {
    for (int tries = 0; tries < 900; tries++) {
      T found = onSwing(look);
      if (found != null) {
        return found;
      }
      Thread.sleep(100);
    }
    throw new IllegalStateException("it never appeared");
  }

  private static <T> T onSwing(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    SwingUtilities.invokeLater(task);
    return task.get();
  }
}
