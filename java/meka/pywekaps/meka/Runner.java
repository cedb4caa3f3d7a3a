package pywekaps.meka;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.util.ArrayList;
import java.util.Arrays;
import meka.classifiers.MultiXClassifier;
import meka.classifiers.multilabel.Evaluation;
import meka.classifiers.multilabel.MULAN;
import meka.classifiers.multilabel.SemisupervisedClassifier;
import meka.core.F;
import meka.core.MLEvalUtils;
import meka.core.MLUtils;
import meka.core.ThresholdUtils;
import mulan.classifier.MultiLabelOutput;
import pywekaps.core.learn.Learner;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Table;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Runs one of MEKA's own classifiers for Python: it is trained or loaded, and then predicts. */
public final class Runner {
  private static final String[] PACKAGES = {
    "meka.classifiers.multilabel.", "meka.classifiers.multilabel.meta.",
    "meka.classifiers.multilabel.incremental.", "meka.classifiers.multilabel.incremental.meta.",
    "meka.classifiers.multilabel.neurofuzzy.", "meka.classifiers."
  };

  /** The threshold that leaves the choice of labels to a method of Mulan's. */
  private static final String OWN_RULE = "own";

  private MultiXClassifier classifier;
  private String threshold;

  /** They calibrate the threshold. A semi-supervised classifier keeps its features here too. */
  private Instances training;

  /** The classifier and its training rows, serialised; null where MEKA cannot do that. */
  private byte[] serialised;

  private Runner() {}

  public static void main(String[] args) throws Exception {
    Server.serve(new Runner()::answer);
  }

  private void answer(DataInputStream in, DataOutputStream out) throws Exception {
    String task = Wire.readText(in);
    if (task.equals("print")) {
      restore();
      Wire.writeText(out, classifier + "\n" + classifier.getModel());
      return;
    }
    if (task.equals("predict")) {
      predict(readRows("rows", in), out);
      return;
    }
    parse(Wire.readText(in));
    if (task.equals("describe")) {
      describe(out);
    } else if (task.equals("train")) {
      train(readRows("rows", in), out);
    } else {
      serialised = in.readAllBytes();
    }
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
    if (name.startsWith("meka.classifiers.multitarget.")) {
      throw new UserError("It is a multi-target classifier. Name a multi-label one.");
    }
    String[] options = Arrays.copyOfRange(words, 1, words.length);
    try {
      threshold = Utils.getOption(Evaluation.FLAG_THRESHOLD, options);
      threshold = threshold.isEmpty() ? OwnLabels.PCUT1 : threshold;
      if (!threshold.matches("PCut[1L]|[cC]|" + OWN_RULE)) {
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
    if (threshold.equals(OWN_RULE) && !(classifier instanceof MULAN)) {
      throw new UserError("Only MULAN's methods take -threshold own. Give a number, or PCut1.");
    }
  }

  private void describe(DataOutputStream out) throws IOException {
    Wire.writeText(out, Utils.toCommandLine(classifier));
    Wire.writeText(out, threshold);
    Capabilities stated = classifier.getCapabilities(); // The ARAM networks state none.
    out.writeBoolean(stated != null && stated.handles(Capability.STRING_ATTRIBUTES));
    out.writeBoolean(stated != null && stated.handles(Capability.DATE_ATTRIBUTES));
  }

  static Instances readRows(String name, DataInputStream in) throws IOException {
    int labelCount = in.readInt();
    Instances rows = Table.fromBytes(Wire.readBytes(in)).toInstances(name + ": -C " + labelCount);
    rows.setClassIndex(labelCount);
    return rows;
  }

  /** A semi-supervised classifier is built only when the rows to predict are known. */
  private void train(Instances rows, DataOutputStream out) throws Exception {
    boolean waits = classifier instanceof SemisupervisedClassifier;
    training = waits ? rows : labelsOf(rows);
    if (!waits) {
      classifier.buildClassifier(rows);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      JavaObjects.write(new DataOutputStream(bytes), new Object[] {classifier, training});
      serialised = bytes.toByteArray();
      out.write(serialised);
    } catch (NotSerializableException onlyHere) {
      Wire.writeBytes(out, new byte[0]);
    }
  }

  private static Instances labelsOf(Instances rows) throws Exception {
    int[] kept = new int[rows.classIndex() + 1];
    Arrays.setAll(kept, column -> column);
    Instances labels = F.remove(rows, kept, true);
    labels.setClassIndex(rows.classIndex());
    return labels;
  }

  /** A new copy answers each time, so that one which draws at random gives the same again. */
  private void restore() throws Exception {
    if (serialised != null) {
      DataInputStream stored = new DataInputStream(new ByteArrayInputStream(serialised));
      Object[] trained = (Object[]) new JavaObjects("*").read(stored);
      classifier = (MultiXClassifier) trained[0];
      training = (Instances) trained[1];
    }
  }

  private void predict(Instances rows, DataOutputStream out) throws Exception {
    restore();
    // One that MEKA saved is built already, and comes with no rows.
    if (classifier instanceof SemisupervisedClassifier && !training.isEmpty()) {
      Instances unlabelled = MLUtils.setLabelsMissing(new Instances(rows));
      ((SemisupervisedClassifier) classifier).introduceUnlabelledData(unlabelled);
      classifier.buildClassifier(training);
    }
    int count = rows.classIndex();
    ArrayList<double[]> scores = new ArrayList<>();
    if (threshold.equals(OWN_RULE)) {
      MulanOutputs outputs = new MulanOutputs((MULAN) classifier);
      for (Instance row : rows) {
        MultiLabelOutput output = outputs.of(row);
        scores.add(output.getConfidences());
        for (boolean chosen : output.getBipartition()) {
          out.writeBoolean(chosen);
        }
      }
    } else {
      for (Instance row : rows) {
        scores.add(classifier.distributionForInstance((Instance) row.copy()).clone());
      }
      writeThresholded(scores, count, out);
    }
    Wire.writeDoubles(
        out, scores.stream().flatMapToDouble(row -> Arrays.stream(row, 0, count)).toArray());
    out.writeDouble(Votes.most(classifier, count));
  }

  private void writeThresholded(ArrayList<double[]> scores, int count, DataOutputStream out)
      throws Exception {
    String cut = MLEvalUtils.getThreshold(scores, training, threshold);
    double[] cuts = ThresholdUtils.thresholdStringToArray(cut, count);
    if (cuts.length != count) {
      throw new UserError("It needs one threshold, or " + count + ". Give so many.");
    }
    for (double[] row : scores) {
      for (int label = 0; label < count; label++) {
        out.writeBoolean(row[label] >= cuts[label]);
      }
    }
  }
}
