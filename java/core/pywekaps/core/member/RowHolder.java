package pywekaps.core.member;

/** A Weka classifier that may keep training rows in a form other than Weka's instances. */
public interface RowHolder {
  boolean holdsRows();
}
