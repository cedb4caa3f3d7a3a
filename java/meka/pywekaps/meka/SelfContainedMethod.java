package pywekaps.meka;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import pywekaps.core.runtime.UserError;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.core.Option;
import weka.core.Utils;
import weka.gui.ProgrammaticProperty;

/**
 * A method that takes no Weka classifier. MEKA's meta classifiers need it to have the property, so
 * that is only hidden, from the form and from the options.
 */
public abstract class SelfContainedMethod extends PythonMethod {
  private static final long serialVersionUID = 1L;

  protected SelfContainedMethod(String method) {
    super(method);
  }

  @Override
  protected void addLearner(List<String> request) throws UserError {
    boolean isPlain = Utils.toCommandLine(m_Classifier).equals(Utils.toCommandLine(new SMO()));
    if (!isPlain || getEngine() != Engine.fast) {
      throw new UserError(
          getClass().getSimpleName() + " brings its own classifiers. Leave out -W and -engine.");
    }
    request.remove("engine=fast");
  }

  /** The names of the options that have no effect. */
  protected List<String> hiddenOptions() {
    return List.of("engine", "W");
  }

  @Override
  public String[] getOptions() {
    String[] options = super.getOptions();
    Utils.partitionOptions(options);
    try {
      for (String name : hiddenOptions()) {
        if (name.equals("tune")) {
          Utils.getFlag(name, options);
        } else {
          Utils.getOption(name, options);
        }
      }
    } catch (Exception cannotBe) {
      throw new IllegalStateException(cannotBe);
    }
    List<String> shown = new ArrayList<>(List.of(options));
    shown.removeIf(String::isEmpty);
    return shown.toArray(new String[0]);
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> shown = new ArrayList<>();
    for (Option option : Collections.list(super.listOptions())) {
      if (option.name().equals("")) {
        break; // The heading of the classifier's own options.
      }
      if (!hiddenOptions().contains(option.name())) {
        shown.add(option);
      }
    }
    return Collections.enumeration(shown);
  }

  @Override
  @ProgrammaticProperty
  public Classifier getClassifier() {
    return super.getClassifier();
  }

  @Override
  @ProgrammaticProperty
  public Engine getEngine() {
    return super.getEngine();
  }
}
