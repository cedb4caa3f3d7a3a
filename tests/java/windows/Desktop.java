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
import javax.swing.JFileChooser;
import javax.swing.JTabbedPane;
import javax.swing.JTree;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;

/** Works real windows with the mouse. */
final class Desktop {
  interface Steps {
    void take() throws Exception;
  }

  private static Robot mouse;
  private static String folder;

  private Desktop() {}

  /** Takes the steps and exits. Screenshots go to the folder. */
  static void drive(String screenshots, Steps steps) {
    try {
      mouse = new Robot();
      folder = screenshots;
      try {
        steps.take();
      } finally {
        shoot("last");
      }
      System.exit(0);
    } catch (Exception fault) {
      fault.printStackTrace();
      System.exit(1);
    }
  }

  static void openTab(String title) throws Exception {
    JTabbedPane tabs =
        await(JTabbedPane.class, t -> t.indexOfTab(title) >= 0 && t.isEnabledAt(t.indexOfTab(title)));
    click(tabs, onSwing(() -> tabs.getBoundsAt(tabs.indexOfTab(title))));
  }

  /** The mouse can miss a window that has only just opened, so it may click again. */
  static void openChooser(AbstractButton button) throws Exception {
    for (int tries = 0; tries < 600 && !isChooserOpen(); tries++) {
      if (tries % 100 == 0) {
        click(button);
      }
      Thread.sleep(100);
    }
  }

  private static boolean isChooserOpen() throws Exception {
    return onSwing(() -> !showing(JTree.class, Window.getWindows()).isEmpty());
  }

  /** Prints all that the open chooser lists, and clicks one entry. */
  static void choose(String name) throws Exception {
    JTree tree = await(JTree.class, any -> true);
    int row = onSwing(() -> listAndFind(tree, name));
    shoot("chooser-" + name);
    click(tree, onSwing(() -> tree.getRowBounds(row)));
  }

  private static int listAndFind(JTree tree, String name) {
    int found = -1;
    for (int row = 0; row < tree.getRowCount(); row++) {
      tree.expandRow(row);
      String entry = tree.getPathForRow(row).getLastPathComponent().toString();
      entry = entry.replaceAll("<[^>]*>", "");
      System.out.println("listed " + entry);
      found = entry.equals(name) ? row : found;
    }
    tree.scrollRowToVisible(found + 5);
    tree.scrollRowToVisible(found);
    return found;
  }

  /** Chooses a file of the screenshots' folder in the open file chooser. */
  static void pick(String name) throws Exception {
    JFileChooser chooser = await(JFileChooser.class, any -> true);
    SwingUtilities.invokeAndWait(
        () -> {
          chooser.setSelectedFile(new File(folder, name));
          chooser.approveSelection();
        });
  }

  static void press(String label) throws Exception {
    click(button(label));
  }

  /** Not by the mouse, which can miss a window that has only just opened. */
  static void confirm(String label) throws Exception {
    SwingUtilities.invokeAndWait(button(label)::doClick);
  }

  static AbstractButton button(String label) throws Exception {
    return await(AbstractButton.class, b -> label.equals(b.getText()) && b.isEnabled());
  }

  /** Waits for a text that holds the mark, prints it, and scrolls to the mark for a screenshot. */
  static void report(String name, String mark, String top) throws Exception {
    JTextComponent shown = await(JTextComponent.class, text -> text.getText().contains(mark));
    System.out.println("=== " + name + "\n" + shown.getText() + "\n=== end");
    onSwing(
        () -> {
          Rectangle line = shown.modelToView2D(shown.getText().indexOf(top)).getBounds();
          shown.scrollRectToVisible(new Rectangle(0, line.y, 1, shown.getVisibleRect().height));
          return null;
        });
    shoot(name);
  }

  static void click(Component component) throws Exception {
    click(component, new Rectangle(component.getSize()));
  }

  static void click(Component component, Rectangle part) throws Exception {
    click(component, part, InputEvent.BUTTON1_DOWN_MASK);
  }

  static void click(Component component, Rectangle part, int button) throws Exception {
    mouse.waitForIdle();
    Point corner = onSwing(component::getLocationOnScreen);
    mouse.mouseMove(corner.x + (int) part.getCenterX(), corner.y + (int) part.getCenterY());
    mouse.mousePress(button);
    mouse.mouseRelease(button);
    mouse.waitForIdle();
  }

  static void shoot(String name) throws Exception {
    mouse.waitForIdle();
    Rectangle screen = new Rectangle(Toolkit.getDefaultToolkit().getScreenSize());
    ImageIO.write(mouse.createScreenCapture(screen), "png", new File(folder, name + ".png"));
  }

  static <T> T await(Class<T> type, Predicate<T> wanted) throws Exception {
    return until(() -> showing(type, Window.getWindows()).stream().filter(wanted).findFirst().orElse(null));
  }

  static <T> List<T> showing(Class<T> type, Component... roots) {
    List<Component> all = new ArrayList<>(List.of(roots));
    List<T> found = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof Container) {
        all.addAll(List.of(((Container) all.get(i)).getComponents()));
      }
      if (all.get(i).isShowing() && type.isInstance(all.get(i))) {
        found.add(type.cast(all.get(i)));
      }
    }
    return found;
  }

  static <T> T until(Callable<T> look) throws Exception {
    for (int tries = 0; tries < 900; tries++) {
      T found = onSwing(look);
      if (found != null) {
        return found;
      }
      Thread.sleep(100);
    }
    throw new IllegalStateException("it never appeared");
  }

  static <T> T onSwing(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    SwingUtilities.invokeLater(task);
    return task.get();
  }
}
