package meka.classifiers.multilabel;

import pywekaps.meka.Papers;
import pywekaps.meka.PruningMethod;
import weka.core.OptionMetadata;
import weka.core.TechnicalInformation;

/** Label clustering. */
public class PyAlgL extends PruningMethod {
  private static final long serialVersionUID = 1L;

  private static final String MIN_SIZE_TIP =
      "The fewest labels in an added subset: the paper's t (default 3).";
  private static final String MAX_CLUSTER_SIZE_TIP =
      "Larger clusters add no subsets (default 10); 0 is no limit.";

  public PyAlgL() {
    super("algl");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyAlgL(), args);
  }

  @Override
  protected String description() {
    return "Label clustering: PS on rows enriched with subsets of clustered labels.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Papers.labelClustering();
  }

  @OptionMetadata(displayName = "minSize", description = MIN_SIZE_TIP, displayOrder = 5,
      commandLineParamName = "min-size", commandLineParamSynopsis = "-min-size <number>")
  public void setMinSize(int value) {
    set("min_size", value);
  }

  public int getMinSize() {
    return count("min_size", 3);
  }

  public String minSizeTipText() {
    return MIN_SIZE_TIP;
  }

  @OptionMetadata(displayName = "maxClusterSize", description = MAX_CLUSTER_SIZE_TIP,
      displayOrder = 6,
      commandLineParamName = "max-cluster-size",
      commandLineParamSynopsis = "-max-cluster-size <number>")
  public void setMaxClusterSize(int value) {
    set("max_cluster_size", value == 0 ? NONE : value);
  }

  public int getMaxClusterSize() {
    return count("max_cluster_size", 10);
  }

  public String maxClusterSizeTipText() {
    return MAX_CLUSTER_SIZE_TIP;
  }

  @OptionMetadata(displayName = "scoresFrom", description = SCORES_FROM_TIP, displayOrder = 10,
      commandLineParamName = "scores-from",
      commandLineParamSynopsis = "-scores-from <winner|distribution>")
  public void setScoresFrom(ScoresFrom value) {
    set("scores_from", value);
  }

  public ScoresFrom getScoresFrom() {
    return ScoresFrom.valueOf(get("scores_from", "winner"));
  }

  public String scoresFromTipText() {
    return SCORES_FROM_TIP;
  }
}
