package pywekaps.core.model;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.UserError;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** The twin of Python's Model: it gives the same answers, one row at a time. */
public final class Model {
  private static final int FORMAT_VERSION = 2;

  private final Fields stored;
  private final Header features;
  private final Header labels;

  /** For each label, the nominal value that means "on". */
  private final String[] onValues;

  private final List<Encoder> encoders = new ArrayList<>();
  private final Combiner combiner;
  private final Rule rule;
  private volatile Binding lastBinding;

  private Model(Fields stored) throws UserError {
    this.stored = stored;
    features = header(stored.part("features"));
    labels = header(stored.part("labels"));
    onValues = stored.list("on_values", String[].class);
    for (Fields encoder : stored.list("encoders", Fields[].class)) {
      encoders.add(Parts.encoder(encoder));
    }
    Fields[] members = stored.list("members", Fields[].class);
    combiner = Parts.combiner(stored.part("combiner"), members, labels.width());
    rule = Parts.rule(stored.part("rule"));
  }

  private static Header header(Fields columns) {
    return new Header(
        columns.ints("kinds"), columns.ints("counts"), columns.list("texts", String[].class));
  }

  /** For each label of an instance whose labels come first: the decision, or the score. */
  public double[] predict(Instance instance, boolean wantScores) throws Exception {
    return predict(instance, scores -> wantScores ? scores.labels : rule.decide(scores));
  }

  /** The scores, moved apart so that 0.5 lies between those of the chosen labels and the rest. */
  public double[] predictRanked(Instance instance) throws Exception {
    return predict(
        instance,
        scores -> {
          double[] answers = rule.decide(scores);
          Arrays.setAll(answers, label -> 0.51 * answers[label] + 0.49 * scores.labels[label]);
          return answers;
        });
  }

  private double[] predict(Instance instance, Function<Scores, double[]> answer) throws Exception {
    Binding binding = lastBinding;
    if (binding == null || binding.data != instance.dataset()) {
      binding = new Binding(instance.dataset(), features, stored.flag("named"), labels);
      lastBinding = binding;
    }
    Table row = binding.row(instance);
    for (Encoder encoder : encoders) {
      row = encoder.encode(row);
    }
    double[] answers = answer.apply(combiner.combine(row));
    double[] byIndex = new double[answers.length];
    for (int i = 0; i < byIndex.length; i++) {
      int label = binding.labelOf[i];
      // MEKA takes the answer for an index, and under {1,0} index 0 is "on".
      boolean reversed = instance.attribute(i).indexOfValue(onValues[label]) == 0;
      byIndex[i] = reversed ? 1 - answers[label] : answers[label];
    }
    return byIndex;
  }

  /** The empty data set that a MEKA model file holds after its classifier. */
  public Instances emptyData() {
    ArrayList<Attribute> all = Collections.list(labels.toInstances("").enumerateAttributes());
    all.addAll(Collections.list(features.toInstances("").enumerateAttributes()));
    Instances data = new Instances("pyweka_ps: -C " + labels.width(), all, 0);
    data.setClassIndex(labels.width());
    return data;
  }

  @Override
  public String toString() {
    return stored.get("summary", String.class);
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeInt(FORMAT_VERSION);
    stored.write(out);
  }

  public static Model read(DataInputStream in) throws Exception {
    int version = in.readInt();
    if (version > FORMAT_VERSION) {
      throw Parts.tooNew();
    }
    // The MEKA model around these bytes is read with no allow-list, so one here would add nothing.
    JavaObjects objects = new JavaObjects("*");
    return new Model(version == 1 ? FirstFormat.read(in, objects) : Fields.read(in, objects));
  }
}
