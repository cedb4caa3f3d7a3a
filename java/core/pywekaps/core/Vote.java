package pywekaps.core;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** A saved model's vote and threshold, one row at a time, to the bit as in Python. */
public final class Vote {
  /** A member, the labels that it knows, and the labels of each of its classes. */
  public static final class Voter {
    private final Member member;
    private final int[] known;
    private final int[][] labelsOfClass;

    public Voter(Member member, int[] known, int[][] labelsOfClass) {
      this.member = member;
      this.known = known;
      this.labelsOfClass = labelsOfClass;
    }
  }

  private final Voter[] voters;
  private final int[] votersKnowing;
  private final boolean soft;
  private final boolean byTotal;
  private final boolean keepTop;
  private final double threshold;

  /** Above 0, this many best labels are predicted and the threshold is unused. */
  private final int topCount;

  public Vote(
      Voter[] voters,
      int labelCount,
      boolean soft,
      boolean byTotal,
      boolean keepTop,
      double threshold,
      int topCount) {
    this.voters = voters;
    this.soft = soft;
    this.byTotal = byTotal;
    this.keepTop = keepTop;
    this.threshold = threshold;
    this.topCount = topCount;
    votersKnowing = new int[labelCount];
    for (Voter voter : voters) {
      for (int label : voter.known) {
        votersKnowing[label]++;
      }
    }
  }

  /** The scores of the table's first row. */
  double[] scores(Table row) throws Exception {
    double[] sums = new double[votersKnowing.length];
    for (Voter voter : voters) {
      Member.Reader reader = voter.member.reader(row);
      if (soft) {
        double[] shares = reader.distribution(0);
        for (int c = 0; c < shares.length; c++) {
          add(sums, voter.labelsOfClass[c], shares[c]);
        }
      } else {
        add(sums, voter.labelsOfClass[reader.classify(0)], 1);
      }
    }
    double total = Arrays.stream(sums).sum();
    for (int label = 0; label < sums.length; label++) {
      sums[label] /= Math.max(byTotal ? total : votersKnowing[label], 1);
    }
    return sums;
  }

  private static void add(double[] sums, int[] labels, double vote) {
    for (int label : labels) {
      sums[label] += vote;
    }
  }

  double[] decide(double[] scores) {
    double[] chosen = new double[scores.length];
    Arrays.setAll(chosen, label -> topCount == 0 && scores[label] > threshold ? 1 : 0);
    IntStream.range(0, scores.length)
        .boxed()
        .sorted(Comparator.comparingDouble(label -> -scores[label]))
        .limit(Math.max(topCount, keepTop ? 1 : 0))
        .forEach(label -> chosen[label] = 1);
    return chosen;
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(voters.length);
    for (Voter voter : voters) {
      Members.write(out, voter.member);
      Wire.writeInts(out, voter.known);
      for (int[] labels : voter.labelsOfClass) {
        Wire.writeInts(out, labels);
      }
    }
    out.writeInt(votersKnowing.length);
    out.writeBoolean(soft);
    out.writeBoolean(byTotal);
    out.writeBoolean(keepTop);
    out.writeDouble(threshold);
    out.writeInt(topCount);
  }

  static Vote read(DataInputStream in, JavaObjects objects) throws Exception {
    Voter[] voters = new Voter[Wire.readCount(in)];
    for (int i = 0; i < voters.length; i++) {
      Member member = Members.read(in, objects);
      voters[i] = new Voter(member, Wire.readInts(in), new int[member.classCount()][]);
      for (int c = 0; c < member.classCount(); c++) {
        voters[i].labelsOfClass[c] = Wire.readInts(in);
      }
    }
    return new Vote(
        voters,
        in.readInt(),
        in.readBoolean(),
        in.readBoolean(),
        in.readBoolean(),
        in.readDouble(),
        in.readInt());
  }
}
