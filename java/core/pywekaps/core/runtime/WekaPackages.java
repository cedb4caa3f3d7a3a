package pywekaps.core.runtime;

import java.lang.reflect.Field;
import java.util.Map;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageManager;

/** The Weka packages that the user has installed. */
public final class WekaPackages {
  private WekaPackages() {}

  /**
   * Weka finds classes by name. In a JVM that the user started ours came later, through a loader
   * that Weka does not know, so it is told of them as of a package's.
   */
  public static synchronized void introduce(Class<?>... classes) throws Exception {
    for (Class<?> type : classes) {
      if (type.getClassLoader() != WekaPackageManager.class.getClassLoader()) {
        Field lookup =
            WekaPackageClassLoaderManager.class.getDeclaredField("m_classBasedClassLoaderLookup");
        lookup.setAccessible(true);
        Object loaders = lookup.get(WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager());
        Map.class
            .getMethod("put", Object.class, Object.class)
            .invoke(loaders, type.getName(), type.getClassLoader());
      }
    }
  }

  /** Offline, or Weka would first go to the network for its list of packages. */
  public static synchronized void load() {
    boolean wasOffline = WekaPackageManager.m_offline;
    WekaPackageManager.m_offline = true;
    try {
      WekaPackageManager.loadPackages(false, false, false);
    } finally {
      WekaPackageManager.m_offline = wasOffline;
    }
  }
}
