package pywekaps.meka;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import meka.classifiers.multilabel.ProblemTransformationMethod;
import pywekaps.core.Predictor;
import pywekaps.core.runtime.UserError;
import pywekaps.core.table.Table;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.functions.SMO;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.OptionMetadata;
import weka.core.Randomizable;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** A MEKA classifier that Python trains, and that then predicts inside MEKA's JVM. */
public abstract class PythonMethod extends ProblemTransformationMethod
    implements Randomizable, TechnicalInformationHandler, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  private static final String TUNE_TIP =
      "Choose the parameters and the threshold by the paper's protocol, on the training "
          + "data. CM, BM, CC and CPS have nothing to tune.";
  private static final String OUTPUT_SCORES_TIP =
      "Output scores in place of 0/1 decisions, for ranking measures. MEKA's own threshold "
          + "then decides the other measures.";
  private static final String OUTPUT_RANKED_TIP =
      "Output scores that are above 0.5 just where a label is predicted. With MEKA's threshold "
          + "at 0.5, one run then has the right accuracy and real curves.";
  private static final String SEED_TIP = "The random seed (default 0).";
  private static final String ENGINE_TIP =
      "fast gives stock SMO's answers sooner; stock runs the classifier untouched.";
  private static final String NUM_THREADS_TIP =
      "Threads for training; -1, the default, is one for each core.";

  // For options that classes on different branches share.
  protected static final String VOTE_THRESHOLD_TIP =
      "A number from 0 to 1, auto, cardinality, or a count such as top-3. A label is "
          + "predicted when its score is above it.";
  protected static final String NUM_MEMBERS_TIP = "The number of members (default 10).";

  protected static final String SCORES_FROM_TIP =
      "What -scores gives: the winning class's labels (winner, the default), or each label's "
          + "share of the class distribution. The decisions are the same.";

  protected static final String NONE = "None";

  public enum Engine { fast, stock }

  public enum ScoresFrom { winner, distribution }

  private final String method;

  /** By their names in Python. What is not here has its default. */
  private final TreeMap<String, String> settings = new TreeMap<>();

  private boolean outputScores;
  private boolean outputRanked;
  private Predictor predictor;

  protected PythonMethod(String method) {
    this.method = method;
    m_Classifier = new SMO();
  }

  protected abstract String description();

  /** Whether the base classifier and the engine are the user's to choose. */
  protected boolean takesClassifier() {
    return true;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enable(Capability.STRING_ATTRIBUTES); // Python encodes them.
    capabilities.enable(Capability.DATE_ATTRIBUTES);
    return capabilities;
  }

  @Override
  protected String defaultClassifierString() {
    return SMO.class.getName();
  }

  @Override
  public String globalInfo() {
    return description() + " Trained by pyweka_ps.\n\nSee:\n" + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Papers.prunedSets();
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    predictor = null;
    for (String name : Table.weightedColumns(data)) {
      System.err.println("Warning: the attribute weight of '" + name + "' is not used.");
    }
    List<String> request = new ArrayList<>();
    request.add("method=" + method);
    request.add("labels=" + data.classIndex());
    Map<String, String> sent = new TreeMap<>(settings);
    String learner = Utils.toCommandLine(m_Classifier);
    if (takesClassifier()) {
      request.add("learner=" + learner);
    } else if (getEngine() == Engine.fast && learner.equals(Utils.toCommandLine(new SMO()))) {
      sent.remove("engine");
    } else {
      throw new UserError(
          getClass().getSimpleName() + " brings its own classifiers. Leave the classifier (-W) at"
              + " plain SMO, and the engine at fast.");
    }
    sent.forEach((name, value) -> request.add(name + "=" + value));
    predictor = PythonChild.train(request, Table.of(data));
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    if (predictor == null) {
      throw new UserError("The classifier is not trained. Build it first.");
    }
    return outputRanked
        ? predictor.model.predictRanked(instance)
        : predictor.model.predict(instance, outputScores);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    StrictOptions.check(getClass(), options);
    super.setOptions(options);
    Utils.checkForRemainingOptions(options);
  }

  /** Becomes a model that was trained in Python, with these NAME=VALUE settings. */
  final void adopt(String[] named, Predictor trained) throws Exception {
    for (String setting : named) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    if (takesClassifier()) {
      String[] learner = Utils.splitOptions(settings.remove("learner"));
      m_Classifier =
          AbstractClassifier.forName(learner[0], Arrays.copyOfRange(learner, 1, learner.length));
    }
    predictor = trained;
  }

  @Override
  public String getModel() {
    return predictor == null ? "No model built yet." : predictor.model.toString();
  }

  @Override
  public String toString() {
    return getModel().lines().findFirst().get(); // MEKA prints both.
  }

  protected final void set(String name, Object value) {
    settings.put(name, String.valueOf(value));
  }

  protected final String get(String name, String fallback) {
    return settings.getOrDefault(name, fallback);
  }

  /** A whole-number setting, with 0 for Python's None. */
  protected final int count(String name, int fallback) {
    String value = get(name, Integer.toString(fallback));
    return value.equals(NONE) ? 0 : Long.valueOf(value).intValue();
  }

  @OptionMetadata(displayName = "tune", description = TUNE_TIP, displayOrder = 20,
      commandLineParamName = "tune", commandLineParamSynopsis = "-tune",
      commandLineParamIsFlag = true)
  public void setTune(boolean value) {
    set("tune", value);
  }

  public boolean getTune() {
    return Boolean.parseBoolean(get("tune", "false"));
  }

  public String tuneTipText() {
    return TUNE_TIP;
  }

  @OptionMetadata(displayName = "outputScores", description = OUTPUT_SCORES_TIP, displayOrder = 21,
      commandLineParamName = "scores", commandLineParamSynopsis = "-scores",
      commandLineParamIsFlag = true)
  public void setOutputScores(boolean value) {
    outputScores = value;
  }

  public boolean getOutputScores() {
    return outputScores;
  }

  public String outputScoresTipText() {
    return OUTPUT_SCORES_TIP;
  }

  @OptionMetadata(displayName = "outputRanked", description = OUTPUT_RANKED_TIP, displayOrder = 21,
      commandLineParamName = "ranked", commandLineParamSynopsis = "-ranked",
      commandLineParamIsFlag = true)
  public void setOutputRanked(boolean value) {
    outputRanked = value;
  }

  public boolean getOutputRanked() {
    return outputRanked;
  }

  public String outputRankedTipText() {
    return OUTPUT_RANKED_TIP;
  }

  @Override
  @OptionMetadata(displayName = "seed", description = SEED_TIP, displayOrder = 22,
      commandLineParamName = "S", commandLineParamSynopsis = "-S <number>")
  public void setSeed(int value) {
    set("random_state", Integer.toUnsignedLong(value)); // NumPy takes no negative seed.
  }

  @Override
  public int getSeed() {
    return count("random_state", 0);
  }

  public String seedTipText() {
    return SEED_TIP;
  }

  @OptionMetadata(displayName = "engine", description = ENGINE_TIP, displayOrder = 23,
      commandLineParamName = "engine", commandLineParamSynopsis = "-engine <fast|stock>")
  public void setEngine(Engine value) {
    set("engine", value);
  }

  public Engine getEngine() {
    return Engine.valueOf(get("engine", "fast"));
  }

  public String engineTipText() {
    return ENGINE_TIP;
  }

  @OptionMetadata(displayName = "numThreads", description = NUM_THREADS_TIP, displayOrder = 24,
      commandLineParamName = "threads", commandLineParamSynopsis = "-threads <number>")
  public void setNumThreads(int value) {
    set("n_jobs", value);
  }

  public int getNumThreads() {
    return count("n_jobs", -1);
  }

  public String numThreadsTipText() {
    return NUM_THREADS_TIP;
  }
}
