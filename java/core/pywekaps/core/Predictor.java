package pywekaps.core;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** A trained multi-label model that runs without Python. */
@SuppressWarnings("serial") // Serialised as a Stored, never field by field.
public final class Predictor implements Serializable {
  private static final int FORMAT_VERSION = 1;

  private final Header features;
  private final boolean named;
  private final Header labels;

  /** For each label, the nominal value that means "on". */
  private final String[] onValues;

  private final Vote vote;
  private final String summary;
  private volatile Binding lastBinding;

  public Predictor(
      Header features, boolean named, Header labels, String[] onValues, Vote vote, String summary) {
    this.features = features;
    this.named = named;
    this.labels = labels;
    this.onValues = onValues;
    this.vote = vote;
    this.summary = summary;
  }

  /** For each label of an instance whose labels come first: the decision, or the score. */
  public double[] predict(Instance instance, boolean wantScores) throws Exception {
    Binding binding = lastBinding;
    if (binding == null || binding.data != instance.dataset()) {
      binding = new Binding(instance.dataset(), features, named, labels);
      lastBinding = binding;
    }
    double[] scores = vote.scores(binding.row(instance));
    double[] answers = wantScores ? scores : vote.decide(scores);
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
  public Instances header() {
    ArrayList<Attribute> all = Collections.list(labels.toInstances("").enumerateAttributes());
    all.addAll(Collections.list(features.toInstances("").enumerateAttributes()));
    Instances header = new Instances("pyweka_ps: -C " + labels.width(), all, 0);
    header.setClassIndex(labels.width());
    return header;
  }

  @Override
  public String toString() {
    return summary;
  }

  public Job<byte[]> save() {
    return new Job<>(this::toBytes);
  }

  private byte[] toBytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(FORMAT_VERSION);
    features.write(out);
    out.writeBoolean(named);
    labels.write(out);
    Wire.writeTexts(out, onValues);
    vote.write(out);
    Wire.writeTexts(out, summary);
    return bytes.toByteArray();
  }

  public static Predictor fromBytes(byte[] bytes) throws Exception {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    if (in.readInt() > FORMAT_VERSION) {
      throw new UserError(
          "This model is from a newer pyweka_ps. Upgrade it, and run `pyweka-ps meka install`.");
    }
    // The MEKA model around these bytes is read with no allow-list, so one here would add nothing.
    return new Predictor(
        Header.read(in),
        in.readBoolean(),
        Header.read(in),
        Wire.readTexts(in),
        Vote.read(in, new JavaObjects("*")),
        Wire.readTexts(in)[0]);
  }

  private Object writeReplace() throws IOException {
    return new Stored(toBytes());
  }

  private static final class Stored implements Serializable {
    private static final long serialVersionUID = 1L;

    private final byte[] bytes;

    Stored(byte[] bytes) {
      this.bytes = bytes;
    }

    private Object readResolve() throws InvalidObjectException {
      try {
        return fromBytes(bytes);
      } catch (Exception fault) {
        throw new InvalidObjectException(fault.getMessage());
      }
    }
  }
}
