package meka.classifiers.multilabel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import pywekaps.core.runtime.UserError;
import pywekaps.meka.SelfContainedMethod;
import weka.core.Option;
import weka.core.OptionMetadata;
import weka.core.Utils;
import weka.gui.ProgrammaticProperty;

/** Any Python estimator, by its name. */
public class PyEstimator extends SelfContainedMethod {
  private static final long serialVersionUID = 1L;

  private static final String FOREST = "sklearn.ensemble.RandomForestClassifier";
  private static final String ESTIMATOR_TIP =
      "The full name of a Python class, or of a function that returns an estimator (default "
          + FOREST + ").";
  private static final String PARAMS_TIP =
      "The estimator's parameters, with semicolons between them, such as max_depth=5; "
          + "criterion=entropy. A value is spelled as in a study file, which is TOML.";
  private static final String PATH_TIP =
      "The folder that holds your own module (default: the folder that MEKA was started in).";

  public PyEstimator() {
    super("estimator");
    setEstimator(FOREST);
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyEstimator(), args);
  }

  @Override
  protected String description() {
    return "Any Python estimator with fit(X, Y) and predict(X): scikit-learn's, another "
        + "library's or your own. A single-label one is copied for each label. A method of "
        + "pyweka_ps with a Weka learner then predicts in MEKA alone; any other estimator "
        + "predicts through Python.";
  }

  @Override
  protected List<String> hiddenOptions() {
    return List.of("engine", "W", "threads");
  }

  /** Threads are one of an estimator's own parameters. */
  @Override
  @ProgrammaticProperty
  public int getNumThreads() {
    return super.getNumThreads();
  }

  @OptionMetadata(displayName = "estimator", description = ESTIMATOR_TIP, displayOrder = 1,
      commandLineParamName = "estimator", commandLineParamSynopsis = "-estimator <name>")
  public void setEstimator(String value) {
    set("estimator", value.strip());
  }

  public String getEstimator() {
    return get("estimator", FOREST);
  }

  public String estimatorTipText() {
    return ESTIMATOR_TIP;
  }

  @OptionMetadata(displayName = "params", description = PARAMS_TIP, displayOrder = 2)
  public void setParams(String value) {
    set("params", value.strip());
  }

  public String getParams() {
    return get("params", "");
  }

  public String paramsTipText() {
    return PARAMS_TIP;
  }

  @OptionMetadata(displayName = "path", description = PATH_TIP, displayOrder = 3)
  public void setPath(String value) {
    set("path", value.strip());
  }

  public String getPath() {
    return get("path", "");
  }

  public String pathTipText() {
    return PATH_TIP;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = Collections.list(super.listOptions());
    options.add(new Option("\t" + PARAMS_TIP + " It may be repeated.", "param", 1, "-param <name=value>"));
    options.add(new Option("\t" + PATH_TIP, "path", 1, "-path <folder>"));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    List<String> params = new ArrayList<>();
    while (Utils.getOptionPos("param", options) >= 0) {
      params.add(valueOf("param", options));
    }
    setParams(String.join("; ", params));
    setPath(valueOf("path", options));
    super.setOptions(options);
  }

  private static String valueOf(String name, String[] options) throws Exception {
    if (Utils.getOptionPos(name, options) == options.length - 1 && options.length > 0) {
      throw new UserError("-" + name + " needs a value. Give one.");
    }
    return Utils.getOption(name, options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(List.of(super.getOptions()));
    int place = options.indexOf("-estimator") + 2;
    if (!getPath().isEmpty()) {
      options.addAll(place, List.of("-path", getPath()));
    }
    if (!getParams().isEmpty()) {
      options.addAll(place, List.of("-param", getParams()));
    }
    return options.toArray(new String[0]);
  }
}
