package pywekaps.core.model;

import java.util.List;

/** A member that gives opinions about one scaled row. */
interface Expert {
  List<Opinion> opinions(double[] inputs, int labelCount);
}
