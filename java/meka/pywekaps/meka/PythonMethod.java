package pywekaps.meka;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.ProblemTransformationMethod;
import meka.core.MultiLabelDrawable;
import pywekaps.core.Predictor;
import pywekaps.core.model.Answer;
import pywekaps.core.model.Inspection;
import pywekaps.core.model.Model;
import pywekaps.core.runtime.UserError;
import pywekaps.core.table.Table;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.functions.SMO;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Drawable;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.OptionMetadata;
import weka.core.Randomizable;
import weka.core.SerializationHelper;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** A MEKA classifier that Python trains. Where its model has a twin, it then predicts without. */
public abstract class PythonMethod extends ProblemTransformationMethod
    implements MultiLabelDrawable, Randomizable, TechnicalInformationHandler, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  private static final String TUNE_TIP =
      "Choose the parameters and the threshold by the paper's protocol, on the training "
          + "data. CM, BM, CC and CPS have nothing to tune.";
  private static final String OUTPUT_TIP =
      "What MEKA gets. ranked, the default: scores that are above 0.5 just where a label is "
          + "predicted. scores: the scores as they are. decisions: only 0 and 1.";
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
      "What the scores are: the winning class's labels (winner, the default), or each label's "
          + "share of the class distribution. The decisions are the same.";

  protected static final String NONE = "None";

  public enum Output { ranked, scores, decisions }

  public enum Engine { fast, stock }

  public enum ScoresFrom { winner, distribution }

  private final String method;

  /** By their names in Python. What is not here has its default. */
  private final TreeMap<String, String> settings = new TreeMap<>();

  // Saved models hold their output as these two. With neither, it is the decisions.
  private boolean outputScores;
  private boolean outputRanked = true;

  private Predictor predictor;
  private transient PythonAnswers python;
  private transient String details;

  protected PythonMethod(String method) {
    this.method = method;
    m_Classifier = new SMO();
  }

  /** MEKA's command line, which measures the classifier's own labels unless it has -threshold. */
  protected static void runCommand(PythonMethod method, String[] args) throws Exception {
    List<String> words = new ArrayList<>(List.of(args));
    if (Utils.getOptionPos(Evaluation.FLAG_THRESHOLD, args) < 0) {
      String saved = Utils.getOption(Evaluation.FLAG_LOADMODEL, args.clone());
      method.setOutput(Utils.getOptionPos("scores", args) < 0 ? Output.ranked : Output.scores);
      Object measured = new File(saved).isFile() ? SerializationHelper.read(saved) : method;
      words.addAll(0, List.of("-" + Evaluation.FLAG_THRESHOLD, OwnLabels.defaultFor(measured)));
    }
    evaluation(method, words.toArray(new String[0]));
  }

  protected abstract String description();

  /** Completes the NAME=VALUE settings that Python gets. */
  protected void addLearner(List<String> request) throws UserError {
    request.add("learner=" + Utils.toCommandLine(m_Classifier));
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
    setPredictor(null);
    for (String name : Table.weightedColumns(data)) {
      System.err.println("Warning: the attribute weight of '" + name + "' is not used.");
    }
    List<String> request = new ArrayList<>();
    request.add("method=" + method);
    request.add("labels=" + data.classIndex());
    settings.forEach((name, value) -> request.add(name + "=" + value));
    addLearner(request);
    setPredictor(PythonChild.train(request, Table.of(data)));
  }

  private synchronized void setPredictor(Predictor trained) {
    predictor = trained;
    python = null;
    details = null;
  }

  final Model model() throws UserError {
    if (predictor == null) {
      throw new UserError("The classifier is not trained. Build it first.");
    }
    return predictor.model;
  }

  @Override
  public double[] distributionForInstance(Instance instance) throws Exception {
    Model model = model();
    model.check(instance);
    Answer answer = model.pickle() == null ? model.answer(instance) : python().of(instance);
    switch (getOutput()) {
      case ranked:
        return model.forLabelsOf(instance, model.ranked(answer));
      case scores:
        return model.forLabelsOf(instance, answer.scores);
      default:
        return model.forLabelsOf(instance, answer.decisions);
    }
  }

  private synchronized PythonAnswers python() {
    if (python == null) {
      python = new PythonAnswers(predictor.model.pickle());
    }
    return python;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = Collections.list(super.listOptions());
    options.add(0, new Option("\t" + OUTPUT_TIP, "ranked", 0, "-ranked | -scores | -decisions"));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    StrictOptions.check(getClass(), options);
    setOutput(StrictOptions.oneFlag(Output.ranked, options));
    super.setOptions(options);
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(List.of(super.getOptions()));
    if (getOutput() != Output.ranked) {
      options.add(0, "-" + getOutput());
    }
    return options.toArray(new String[0]);
  }

  /** Becomes a model that was trained in Python, with these NAME=VALUE settings. */
  final void adopt(String[] named, Predictor trained) throws Exception {
    for (String setting : named) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    if (settings.containsKey("learner")) {
      String[] learner = Utils.splitOptions(settings.remove("learner"));
      m_Classifier =
          AbstractClassifier.forName(learner[0], Arrays.copyOfRange(learner, 1, learner.length));
    }
    setPredictor(trained);
  }

  @Override
  public synchronized String getModel() {
    if (predictor == null) {
      return toString();
    }
    try {
      details = details == null ? new Inspection(predictor.model).text() : details;
    } catch (Exception fault) {
      details = "The members cannot be printed: " + fault;
    }
    String where = predictor.model.pickle() == null ? "in MEKA alone" : "through Python";
    return (predictor.model + "\nPredicts:  " + where + "\n" + outputNote() + "\n\n" + details).strip();
  }

  private String outputNote() {
    switch (getOutput()) {
      case ranked:
        return "Output:    scores, above 0.5 just for its own labels.\n"
            + "           Any other threshold gives other labels.";
      case scores:
        return "Output:    scores. MEKA's threshold decides the labels.";
      default:
        return "Output:    only 0 and 1, so curves and ranking measures\n"
            + "           are not this model's.";
    }
  }

  /** MEKA prints this beside the model, so it is only the first line. */
  @Override
  public String toString() {
    if (predictor == null) {
      return "No model built yet.";
    }
    String title = predictor.model.toString().lines().findFirst().get();
    return predictor.model.pickle() == null ? title : title + ", which predicts through Python";
  }

  @Override
  public Map<Integer, Integer> graphType() {
    Map<Integer, Integer> types = new TreeMap<>();
    try {
      drawable().forEach((number, member) -> types.put(number, member.graphType()));
    } catch (Exception fault) {
      throw new IllegalStateException(fault);
    }
    return types;
  }

  @Override
  public Map<Integer, String> graph() throws Exception {
    Map<Integer, String> graphs = new TreeMap<>();
    for (Map.Entry<Integer, Drawable> member : drawable().entrySet()) {
      graphs.put(member.getKey(), member.getValue().graph());
    }
    return graphs;
  }

  private Map<Integer, Drawable> drawable() throws Exception {
    return predictor == null ? Map.of() : new Inspection(predictor.model).drawable();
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

  @OptionMetadata(displayName = "output", description = OUTPUT_TIP, displayOrder = 21)
  public void setOutput(Output value) {
    outputRanked = value == Output.ranked;
    outputScores = value == Output.scores;
  }

  public Output getOutput() {
    return outputRanked ? Output.ranked : outputScores ? Output.scores : Output.decisions;
  }

  public String outputTipText() {
    return OUTPUT_TIP;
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
