package meka.classifiers.multilabel;

import java.util.List;
import pywekaps.core.runtime.UserError;
import pywekaps.meka.SelfContainedMethod;
import weka.core.OptionMetadata;
import weka.gui.ProgrammaticProperty;

/** Calibrated Pruned Sets. */
public class PyCPS extends SelfContainedMethod {
  private static final long serialVersionUID = 1L;

  private static final String OBJECTIVE_TIP =
      "The measure that predictions aim at. The default, accuracy, is the Jaccard index.";

  private static final String EMBEDDINGS_TIP =
      "The sentence encoder for text: none (the default), auto, a hub name or a folder. A model "
          + "with one is more accurate on few rows, and predicts through Python.";

  public enum Objective { accuracy, exact_match, f1_example, f1_micro, f1_macro, hamming_loss }

  public PyCPS() {
    super("cps");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyCPS(), args);
  }

  @Override
  protected String description() {
    return "Calibrated Pruned Sets: a probability for every label set, and the set with the best "
        + "expected score. It needs no setting, takes text, and brings its own classifiers. It is "
        + "pyweka_ps's own method, which builds on Pruned Sets.";
  }

  @Override
  protected void addLearner(List<String> request) throws UserError {
    super.addLearner(request);
    request.removeIf(setting -> setting.startsWith("embeddings="));
    request.add("embeddings=" + getEmbeddings()); // Python's own default is auto.
  }

  @Override
  protected List<String> hiddenOptions() {
    return List.of("engine", "W", "tune");
  }

  @Override
  @ProgrammaticProperty
  public boolean getTune() {
    return super.getTune();
  }

  @OptionMetadata(displayName = "objective", description = OBJECTIVE_TIP, displayOrder = 1,
      commandLineParamName = "objective", commandLineParamSynopsis =
          "-objective <accuracy|exact_match|f1_example|f1_micro|f1_macro|hamming_loss>")
  public void setObjective(Objective value) {
    set("objective", value);
  }

  public Objective getObjective() {
    return Objective.valueOf(get("objective", "accuracy"));
  }

  public String objectiveTipText() {
    return OBJECTIVE_TIP;
  }

  @OptionMetadata(displayName = "embeddings", description = EMBEDDINGS_TIP, displayOrder = 2,
      commandLineParamName = "embeddings", commandLineParamSynopsis = "-embeddings <encoder>")
  public void setEmbeddings(String value) {
    set("embeddings", value.strip());
  }

  public String getEmbeddings() {
    return get("embeddings", "none");
  }

  public String embeddingsTipText() {
    return EMBEDDINGS_TIP;
  }
}
