package pywekaps.core.model;

import java.io.DataInputStream;
import java.io.IOException;
import pywekaps.core.learn.Members;
import pywekaps.core.member.Member;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Header;

/** Reads format version 1, which had a fixed layout, as the parts that it stands for. */
final class FirstFormat {
  private FirstFormat() {}

  static Fields read(DataInputStream in, JavaObjects objects) throws Exception {
    Fields model =
        new Fields("model")
            .with("features", header(in))
            .with("named", flag(in))
            .with("labels", header(in))
            .with("on_values", Wire.readTexts(in))
            .with("encoders", new Fields[0]);
    Fields[] members = new Fields[Wire.readCount(in)];
    for (int i = 0; i < members.length; i++) {
      members[i] = member(in, objects);
    }
    in.readInt(); // The number of labels, which their header gives too.
    boolean soft = in.readBoolean();
    boolean byTotal = in.readBoolean();
    Fields threshold =
        new Fields("threshold").with("keep_top", flag(in)).with("value", in.readDouble());
    double count = in.readInt();
    return model
        .with("members", members)
        .with("combiner", new Fields(soft ? "soft_vote" : byTotal ? "vote_share" : "vote"))
        .with("rule", count > 0 ? new Fields("top_labels").with("count", count) : threshold)
        .with("summary", Wire.readTexts(in)[0]);
  }

  private static double flag(DataInputStream in) throws IOException {
    return in.readBoolean() ? 1 : 0;
  }

  private static Fields header(DataInputStream in) throws IOException {
    Header header = Header.read(in);
    return new Fields("header")
        .with("kinds", header.kinds)
        .with("counts", header.counts)
        .with("texts", header.texts);
  }

  private static Fields member(DataInputStream in, JavaObjects objects) throws Exception {
    Member trained = Members.read(in, objects);
    int[] labels = Wire.readInts(in);
    int[][] table = new int[trained.classCount()][];
    for (int c = 0; c < table.length; c++) {
      table[c] = Wire.readInts(in);
      // This format lists each class's labels, in order, and the next their places.
      for (int i = 0, place = 0; i < table[c].length; i++) {
        while (labels[place] != table[c][i]) {
          place++;
        }
        table[c][i] = place;
      }
    }
    return new Fields("weka").with("trained", trained).with("labels", labels).with("table", table);
  }
}
