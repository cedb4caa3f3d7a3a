package pywekaps.core.learn;

import java.util.Arrays;
import java.util.List;
import pywekaps.core.member.ConstantMember;
import pywekaps.core.member.Member;
import pywekaps.core.member.Problem;
import pywekaps.core.member.StockMember;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.Parallel;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.WekaPackages;
import pywekaps.core.smo.SmoDriver;
import pywekaps.core.table.KnownLabels;
import pywekaps.core.table.Table;
import weka.Run;
import weka.classifiers.Classifier;
import weka.core.Capabilities.Capability;
import weka.core.OptionHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.core.WekaPackageClassLoaderManager;

/** A Weka classifier, made from its command line, that trains members. */
public final class Learner {
  /** Weka's own search for a short name is slow, and finds PolyKernel in NormalizedPolyKernel. */
  private static final String[] FAMILIES = {
    "classifiers.functions", "classifiers.trees", "classifiers.bayes", "classifiers.lazy",
    "classifiers.rules", "classifiers.meta", "classifiers.misc",
    "classifiers.functions.supportVector", "filters.unsupervised.attribute"
  };

  /** The options whose value is the command line of a classifier, a kernel or a filter. */
  private static final List<String> NESTING = List.of("-W", "-B", "-K", "-F", "-calibrator");

  private final Classifier template;

  private Learner(Classifier template) {
    this.template = template;
  }

  public static Learner parse(String commandLine) throws UserError {
    String[] words;
    try {
      words = withFullNames(commandLine);
    } catch (Exception fault) {
      throw new UserError("The learner '" + commandLine + "' has a quote that is not closed.");
    }
    String name = words.length == 0 ? "" : words[0];
    Classifier classifier = instantiate(name);
    String[] options = Arrays.copyOfRange(words, 1, words.length);
    try {
      if (classifier instanceof OptionHandler && options.length > 0) {
        loadPackagesNamedIn(commandLine);
        ((OptionHandler) classifier).setOptions(options);
      }
      Utils.checkForRemainingOptions(options);
    } catch (Exception fault) {
      String reason = String.valueOf(fault.getMessage()).strip();
      throw new UserError(
          "The learner '" + commandLine + "' has a bad option: "
              + (fault instanceof NumberFormatException ? "not a number. " : "") + reason
              + ". Weka's page on " + classifier.getClass().getName() + " lists its options.");
    }
    return new Learner(classifier);
  }

  /** A short name is sought in the given packages too: the first word there before Weka's. */
  public static String[] withFullNames(String commandLine, String... packages) throws Exception {
    String[] words = Utils.splitOptions(commandLine);
    for (int i = 0; i < words.length; i++) {
      if (i == 0) {
        words[i] = inWeka(inPackages(words[i], packages));
      } else if (i > 1 && NESTING.contains(words[i - 1]) && words[i].matches("[A-Za-z].*")) {
        words[i] = inPackages(Utils.joinOptions(withFullNames(words[i])), packages);
      }
    }
    return words;
  }

  private static String inWeka(String name) {
    String[] packages = Arrays.stream(FAMILIES).map(f -> "weka." + f + ".").toArray(String[]::new);
    return name.contains(".") ? name : inPackages(name, packages);
  }

  private static String inPackages(String name, String[] packages) {
    return Arrays.stream(packages)
        .map(prefix -> prefix + name)
        .filter(full -> find(full) != null)
        .findFirst()
        .orElse(name);
  }

  private static void loadPackagesNamedIn(String commandLine) {
    for (String word : commandLine.split("[^\\w.]+")) {
      if (word.startsWith("weka.") && find(word) == null) {
        WekaPackages.load();
      }
    }
  }

  private static Classifier instantiate(String name) throws UserError {
    Class<?> type = find(name);
    if (type == null && !name.isEmpty()) {
      WekaPackages.load();
      List<String> matches = Run.findSchemeMatch(Classifier.class, name, false, true);
      type = matches.size() == 1 ? find(matches.get(0)) : null;
    }
    if (type == null || !Classifier.class.isAssignableFrom(type)) {
      throw new UserError(
          "Unknown learner '" + name + "'. Name a Weka classifier, such as SMO, J48 or"
              + " weka.classifiers.bayes.NaiveBayes, or install the Weka package or the Python module"
              + " that has it.");
    }
    try {
      return (Classifier) type.getConstructor().newInstance();
    } catch (ReflectiveOperationException fault) {
      throw new UserError("The learner '" + name + "' cannot be created. Name another.");
    }
  }

  private static Class<?> find(String name) {
    try {
      return WekaPackageClassLoaderManager.forName(name, false);
    } catch (ClassNotFoundException | LinkageError missing) {
      return null;
    }
  }

  public String commandLine() {
    return Utils.toCommandLine(template);
  }

  public boolean usesWeights() {
    return template instanceof WeightedInstancesHandler;
  }

  /** Says why the fast engine's model would not fit in the heap, or gives null. */
  public Job<String> whyTooLarge(Table table, Problem[] problems) {
    return new Job<>(
        () ->
            SmoDriver.covers(template, table)
                ? new SmoDriver(template, table).whyTooLarge(problems)
                : null);
  }

  public Job<Member[]> train(Table table, Problem[] problems, boolean fast, int threads) {
    return new Job<>(() -> trainAll(table, problems, fast, threads));
  }

  /** Each problem also learns from the labels that are its parents. */
  public Job<Member[]> trainLinks(
      Table table,
      KnownLabels labels,
      int[][] parents,
      Problem[] problems,
      boolean fast,
      int threads) {
    return new Job<>(
        () -> {
          Member[] links = new Member[problems.length];
          Parallel.forEach(
              problems.length,
              threads,
              i -> {
                Table extended = labels.before(table, parents[i]);
                links[i] = trainAll(extended, new Problem[] {problems[i]}, fast, 1)[0];
              });
          return links;
        });
  }

  private Member[] trainAll(Table table, Problem[] problems, boolean fast, int threads)
      throws Exception {
    if (fast && SmoDriver.covers(template, table)) {
      return new SmoDriver(template, table).train(problems, threads);
    }
    Member[] members = new Member[problems.length];
    Parallel.forEach(
        problems.length,
        threads,
        i ->
            members[i] =
                problems[i].classCount == 1
                    ? new ConstantMember()
                    : StockMember.train(template, table, problems[i]));
    return members;
  }

  public boolean takesText() {
    return template.getCapabilities().handles(Capability.STRING_ATTRIBUTES);
  }

  public boolean takesDates() {
    return template.getCapabilities().handles(Capability.DATE_ATTRIBUTES);
  }
}
