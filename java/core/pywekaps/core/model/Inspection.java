package pywekaps.core.model;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import pywekaps.core.member.Member;
import pywekaps.core.member.StockMember;
import pywekaps.core.smo.SmoMember;
import pywekaps.core.table.Header;
import pywekaps.core.table.KnownLabels;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.core.Drawable;

/** A model for people to look at: its text, and its members' graphs. */
public final class Inspection {
  /** MEKA asks for the text after every fold, and an ensemble of SMOs would fill gigabytes. */
  private static final int MOST_CHARACTERS = 500_000;

  private static final int MOST_CLASSES_OF_A_PRINTED_SMO = 8;

  private final Model model;

  /** What Python says of each member. A model of release 0.2.0 or earlier has none of this. */
  private final Fields[] notes;

  private final Fields[] members;

  public Inspection(Model model) {
    this.model = model;
    notes = model.stored.has("notes") ? model.stored.list("notes", Fields[].class) : new Fields[0];
    members = model.stored.list("members", Fields[].class);
  }

  /** The label sets, and then the members. */
  public String text() throws Exception {
    if (notes.length == 0) {
      return "";
    }
    StringBuilder text = new StringBuilder(model.stored.get("label_sets", String.class));
    Header features = members.length == 0 ? null : model.encodedFeatures();
    for (int m = 0; m < notes.length; m++) {
      text.append("\n\n").append(notes[m].get("title", String.class));
      Member trained = trained(m);
      if (trained == null || trained.classCount() == 1) {
        continue;
      }
      Classifier classifier = text.length() < MOST_CHARACTERS ? classifier(m, features) : null;
      boolean isSmo = trained instanceof SmoMember || classifier instanceof SMO;
      if (classifier == null || isSmo && trained.classCount() > MOST_CLASSES_OF_A_PRINTED_SMO) {
        text.append("\nIts classifier is too long to print here.");
      } else {
        text.append("\n\n").append(classifier.toString().strip());
      }
    }
    return text.toString();
  }

  /** The members that can be drawn, by their number in the text. */
  public Map<Integer, Drawable> drawable() throws Exception {
    Map<Integer, Drawable> found = new TreeMap<>();
    for (int m = 0; m < members.length; m++) {
      if (trained(m) instanceof StockMember) {
        Classifier classifier = classifier(m, model.features); // Its own header names its features.
        if (classifier instanceof Drawable && ((Drawable) classifier).graphType() != Drawable.NOT_DRAWABLE) {
          found.put(m + 1, (Drawable) classifier);
        }
      }
    }
    return found;
  }

  private Member trained(int member) {
    return member < members.length ? members[member].get("trained", Member.class) : null;
  }

  private Classifier classifier(int member, Header features) throws Exception {
    String[] classNames = new String[trained(member).classCount()];
    Arrays.setAll(classNames, Integer::toString);
    if (member < notes.length) {
      classNames = notes[member].list("classes", String[].class);
    }
    if (members[member].has("parents")) {
      String[] labels = new String[model.labels.width()];
      Arrays.setAll(labels, model.labels::name);
      features = new KnownLabels(labels, new byte[0]).before(features, members[member].ints("parents"));
    }
    return trained(member).asClassifier(features, classNames);
  }
}
