package pywekaps.meka;

import java.awt.Component;
import java.awt.Container;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import javax.swing.SwingUtilities;
import meka.gui.core.GUILauncher;
import meka.gui.explorer.ClassifyTab;
import meka.gui.explorer.Explorer;
import pywekaps.core.runtime.Wire;
import weka.core.Instances;

/** The Explorer, with rows that Python has read. They come on standard input, and have no file. */
public final class OpenExplorer {
  private OpenExplorer() {}

  public static void main(String[] args) throws Exception {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    Instances data = read(in);
    Instances test = in.available() > 0 ? read(in) : null;
    Component window = GUILauncher.launchApplication(Explorer.class, "MEKA Explorer", true, args);
    SwingUtilities.invokeAndWait(
        () -> {
          find(Explorer.class, window).notifyTabsDataChanged(null, data);
          find(ClassifyTab.class, window).setTestData(test);
        });
  }

  private static Instances read(DataInputStream in) throws IOException {
    return Runner.readRows(Wire.readText(in), in);
  }

  private static <T> T find(Class<T> type, Component root) {
    T found = type.isInstance(root) ? type.cast(root) : null;
    Component[] parts = root instanceof Container ? ((Container) root).getComponents() : new Component[0];
    for (int i = 0; found == null && i < parts.length; i++) {
      found = find(type, parts[i]);
    }
    return found;
  }
}
