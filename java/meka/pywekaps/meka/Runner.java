package pywekaps.meka;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import meka.classifiers.MultiXClassifier;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.SemisupervisedClassifier;
import meka.classifiers.multitarget.MultiTargetClassifier;
import meka.core.F;
import meka.core.MLEvalUtils;
import meka.core.MLUtils;
import meka.core.ThresholdUtils;
import pywekaps.core.learn.Learner;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Table;
import weka.core.Capabilities.Capability;
import weka.core.Instances;
import weka.core.Utils;

/** Runs one of MEKA's own classifiers for Python: one request in, and one reply out. */
public final class Runner {
  private static final String[] PACKAGES = {
    "meka.classifiers.multilabel.", "meka.classifiers.multilabel.meta.",
    "meka.classifiers.multilabel.incremental.", "meka.classifiers.multilabel.incremental.meta.",
    "meka.classifiers.multilabel.neurofuzzy.", "meka.classifiers."
  };

  private final DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
  private MultiXClassifier classifier;
  private String threshold;

  private Runner() {}

  /** The one argument is describe, train or predict. A fault goes to standard error, last. */
  public static void main(String[] args) {
    System.setOut(System.err); // What a classifier prints must not reach the reply.
    Job<Void> job = new Job<>(() -> new Runner().serve(args[0]));
    try {
      job.start();
      job.finishedWithin(0);
      job.result();
    } catch (Throwable fault) {
      String reason = fault instanceof UserError ? fault.getMessage() : fault.toString();
      System.err.println("\n" + reason.strip().replaceAll("\\s+", " "));
      Runtime.getRuntime().halt(1);
    }
    Runtime.getRuntime().halt(0);
  }

  private Void serve(String task) throws Exception {
    parse(Wire.readText(in));
    if (task.equals("describe")) {
      describe();
    } else if (task.equals("train")) {
      train(readRows());
    } else {
      predict((Object[]) new JavaObjects("*").read(in), readRows());
    }
    out.flush();
    return null;
  }

  private void parse(String commandLine) throws Exception {
    String[] words = Learner.withFullNames(commandLine, PACKAGES);
    String name = words.length == 0 ? "" : words[0];
    try {
      classifier = (MultiXClassifier) Class.forName(name).getConstructor().newInstance();
    } catch (ReflectiveOperationException | ClassCastException | LinkageError unknown) {
      throw new UserError(
          "There is no such multi-label classifier. Name one as MEKA spells it, such as BCC,"
              + " RAkEL or meta.EnsembleML.");
    }
    if (classifier instanceof MultiTargetClassifier) {
      throw new UserError("It is a multi-target classifier. Name a multi-label one.");
    }
    String[] options = Arrays.copyOfRange(words, 1, words.length);
    try {
      threshold = Utils.getOption(Evaluation.FLAG_THRESHOLD, options);
      threshold = threshold.isEmpty() ? "PCut1" : threshold;
      if (!threshold.matches("PCut[1L]|[cC]")) {
        ThresholdUtils.thresholdStringToArray(threshold, 1);
      }
      classifier.setOptions(options);
      Utils.checkForRemainingOptions(options);
    } catch (Exception fault) {
      throw new UserError(
          "It has a bad option: " + (fault instanceof NumberFormatException ? "not a number. " : "")
              + String.valueOf(fault.getMessage()).strip() + ". Give only -threshold and the"
              + " classifier's own, which `pyweka-ps meka run " + name + " -h` lists."
              + " A learner's go after --.");
    }
  }

  private void describe() throws IOException {
    Wire.writeText(out, Utils.toCommandLine(classifier));
    out.writeBoolean(classifier.getCapabilities().handles(Capability.STRING_ATTRIBUTES));
    out.writeBoolean(classifier.getCapabilities().handles(Capability.DATE_ATTRIBUTES));
  }

  /** The last thing in a request. The input then stays open for as long as Python waits. */
  private Instances readRows() throws IOException {
    int labelCount = in.readInt();
    Instances rows = Table.fromBytes(Wire.readBytes(in)).toInstances("rows: -C " + labelCount);
    rows.setClassIndex(labelCount);
    Thread watch = new Thread(this::endWithParent);
    watch.setDaemon(true);
    watch.start();
    return rows;
  }

  private void endWithParent() {
    try {
      in.read();
    } catch (IOException broken) {
      // The parent is gone either way.
    }
    Runtime.getRuntime().halt(1);
  }

  /** A semi-supervised classifier is built only when the rows to predict are known. */
  private void train(Instances rows) throws Exception {
    boolean waits = classifier instanceof SemisupervisedClassifier;
    Instances kept = waits ? rows : labelsOf(rows);
    if (!waits) {
      classifier.buildClassifier(rows);
    }
    JavaObjects.write(out, new Object[] {classifier, kept});
  }

  /** They calibrate the threshold. */
  private static Instances labelsOf(Instances rows) throws Exception {
    int[] kept = new int[rows.classIndex() + 1];
    Arrays.setAll(kept, column -> column);
    Instances labels = F.remove(rows, kept, true);
    labels.setClassIndex(rows.classIndex());
    return labels;
  }

  private void predict(Object[] trained, Instances rows) throws Exception {
    classifier = (MultiXClassifier) trained[0];
    Instances training = (Instances) trained[1];
    if (classifier instanceof SemisupervisedClassifier) {
      Instances unlabelled = MLUtils.setLabelsMissing(new Instances(rows));
      ((SemisupervisedClassifier) classifier).introduceUnlabelledData(unlabelled);
      classifier.buildClassifier(training);
    }
    ArrayList<double[]> scores = Evaluation.testClassifier(classifier, rows).predictions;
    String cut = MLEvalUtils.getThreshold(scores, training, threshold);
    Wire.writeDoubles(out, ThresholdUtils.thresholdStringToArray(cut, rows.classIndex()));
    for (double[] row : scores) {
      Wire.writeDoubles(out, Arrays.copyOf(row, rows.classIndex()));
    }
  }
}
