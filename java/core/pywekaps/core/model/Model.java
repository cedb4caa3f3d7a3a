package pywekaps.core.model;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.UserError;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;

/** The twin of Python's Model: it gives the same answers, one row at a time. */
public final class Model {
  private static final int FORMAT_VERSION = 4;
  private static final Header NO_COLUMNS = new Header(new int[0], new int[0], new String[0]);

  final Fields stored;
  final Header features;
  final Header labels;

  /** For each label, the nominal value that means "on". */
  private final String[] onValues;

  private final List<Encoder> encoders = new ArrayList<>();

  /** Both are null in a model that only Python can run. */
  private final Combiner combiner;

  private final Rule rule;

  /** Null if there are none. */
  private final TagRules tagRules;

  private volatile Binding lastBinding;

  private Model(Fields stored) throws Exception {
    this.stored = stored;
    features = header(stored.part("features"));
    labels = header(stored.part("labels"));
    onValues = stored.list("on_values", String[].class);
    for (Fields encoder : stored.list("encoders", Fields[].class)) {
      encoders.add(Parts.encoder(encoder));
    }
    Fields[] members = stored.list("members", Fields[].class);
    boolean hasTwin = pickle() == null;
    combiner = hasTwin ? Parts.combiner(stored.part("combiner"), members, labels.width()) : null;
    rule = hasTwin ? Parts.rule(stored.part("rule")) : null;
    tagRules = stored.has("tag_rules") ? new TagRules(stored.part("tag_rules")) : null;
  }

  private static Header header(Fields columns) {
    return new Header(
        columns.ints("kinds"), columns.ints("counts"), columns.list("texts", String[].class));
  }

  /** What Python needs to run a model that has no twin; null for one that has. */
  public byte[] pickle() {
    return stored.get("pickle", byte[].class);
  }

  /** The twin's answer for an instance whose labels come first. */
  public Answer answer(Instance instance) throws Exception {
    Scores scores = combiner.combine(encoded(binding(instance).row(instance)));
    if (tagRules == null) {
      return new Answer(rule.decide(scores), scores.labels);
    }
    tagRules.close(scores.labels);
    return new Answer(tagRules.mended(rule.decide(scores), scores.labels), scores.labels);
  }

  private Table encoded(Table row) throws Exception {
    for (Encoder encoder : encoders) {
      row = encoder.encode(row);
    }
    return row;
  }

  /** The columns that the members see. */
  Header encodedFeatures() throws Exception {
    Instance blank = new DenseInstance(labels.width() + features.width());
    blank.setDataset(emptyData());
    return encoded(new Binding(blank.dataset(), features, false, labels).row(blank)).header;
  }

  /** Refuses an instance that lacks the model's columns. Python matches its features itself. */
  public void check(Instance instance) throws UserError {
    binding(instance);
  }

  private Binding binding(Instance instance) throws UserError {
    Binding binding = lastBinding;
    if (binding == null || binding.data != instance.dataset()) {
      binding =
          combiner == null
              ? new Binding(instance.dataset(), NO_COLUMNS, true, labels)
              : new Binding(instance.dataset(), features, stored.flag("named"), labels);
      lastBinding = binding;
    }
    return binding;
  }

  /** Before format 3, probabilities were ranked as votes are. */
  public double[] ranked(Answer answer) {
    return answer.ranked(stored.has("probabilities") && stored.flag("probabilities"));
  }

  /** Decisions or scores, in the order and the coding of the instance's own labels. */
  public double[] forLabelsOf(Instance instance, double[] answers) throws UserError {
    Binding binding = binding(instance);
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
    stored.write(out, false);
  }

  /** In the present format, whichever it was read from. */
  public void writeForPython(DataOutputStream out) throws IOException {
    stored.write(out, true);
  }

  public static Model read(DataInputStream in) throws Exception {
    int version = in.readInt();
    if (version > FORMAT_VERSION) {
      throw Parts.tooNew();
    }
    // The MEKA model around these bytes is read with no allow-list, so one here would add nothing.
    JavaObjects objects = new JavaObjects("*");
    Fields stored = version == 1 ? FirstFormat.read(in, objects) : Fields.read(in, objects);
    if (version < 4) {
      addConstants(stored);
    }
    return new Model(stored);
  }

  /** Before format 4 these stood in the code. */
  private static void addConstants(Fields part) {
    switch (part.tag) {
      case "scaling":
        part.with("most_deviations", 4.0);
        break;
      case "trees":
        part.with("smoothing", 0.005).with("logits_per_margin", 3.0);
        break;
      case "pairs":
        part.with("sharpness", 4.0).with("smoothing", 0.005).with("logits_per_margin", 3.0);
        break;
      case "mixture":
        part.with("bends", new double[] {-1, -0.5, 0, 0.5}).with("unvoted_share", 0.001);
        break;
      case "best_expected":
        part.with("known_candidates", 10.0).with("sets_summed", 100.0);
        break;
      default:
        part.parts().forEach(Model::addConstants);
    }
  }
}
