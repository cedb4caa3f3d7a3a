package pywekaps.core.runtime;

import weka.core.WekaPackageManager;

/** The Weka packages that the user has installed. */
public final class WekaPackages {
  private WekaPackages() {}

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
