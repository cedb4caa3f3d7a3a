package pywekaps.core.learn;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import pywekaps.core.member.ConstantMember;
import pywekaps.core.member.Member;
import pywekaps.core.member.StockMember;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.Parallel;
import pywekaps.core.runtime.UserError;
import pywekaps.core.smo.SmoMember;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;

/** What Python does with trained members: predict in bulk, save and load. */
public final class Members {
  private static final int ROWS_PER_TASK = 256;

  private Members() {}

  /** For each member and each of its rows: the class, or with {@code soft} the distribution. */
  public static Job<double[][]> predict(
      Member[] members, Table table, int[][] rows, boolean soft, int threads) {
    return new Job<>(
        () -> {
          double[][] answers = new double[members.length][];
          int longest = 0;
          for (int m = 0; m < members.length; m++) {
            int width = soft ? members[m].classCount() : 1;
            answers[m] = new double[Math.multiplyExact(rows[m].length, width)];
            longest = Math.max(longest, rows[m].length);
          }
          int[] teams = teamStarts(members, rows);
          int[][] orders = new int[teams.length - 1][];
          Parallel.forEach(
              orders.length,
              threads,
              team -> orders[team] = members[teams[team]].bestOrder(table, rows[teams[team]]));
          int chunks = (longest + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
          // A stock member serves one thread, so neighbouring tasks go to different members. Fast
          // ones go one after another, so that their most used pairs stay in the processor's cache.
          boolean inTurn = Arrays.stream(members).noneMatch(m -> m instanceof StockMember);
          Parallel.forEach(
              chunks * orders.length,
              threads,
              task -> {
                int team = inTurn ? task / chunks : task % orders.length;
                int from = (inTurn ? task % chunks : task / orders.length) * ROWS_PER_TASK;
                int first = teams[team];
                Member.Reader[] readers = new Member.Reader[teams[team + 1] - first];
                for (int m = 0; m < readers.length; m++) {
                  Member member = members[first + m];
                  readers[m] = m == 0 ? member.reader(table) : member.readerBeside(readers[0]);
                }
                int to = Math.min(orders[team].length, from + ROWS_PER_TASK);
                for (int place = from; place < to; place++) {
                  Parallel.stopIfCancelled();
                  int i = orders[team][place];
                  for (int m = 0; m < readers.length; m++) {
                    answer(readers[m], rows[first][i], soft, answers[first + m], i);
                  }
                }
              });
          return answers;
        });
  }

  /** Where each run of members that can share their rows starts, and where the last one ends. */
  private static int[] teamStarts(Member[] members, int[][] rows) {
    return IntStream.rangeClosed(0, members.length)
        .filter(
            m ->
                m == 0
                    || m == members.length
                    || !members[m].preparesRowsAs(members[m - 1])
                    || !Arrays.equals(rows[m], rows[m - 1]))
        .toArray();
  }

  private static void answer(Member.Reader reader, int row, boolean soft, double[] to, int place)
      throws Exception {
    if (soft) {
      double[] shares = reader.distribution(row);
      System.arraycopy(shares, 0, to, place * shares.length, shares.length);
    } else {
      to[place] = reader.classify(row);
    }
  }

  public static Job<Classifier> asClassifier(Member member, Header header, String[] classNames) {
    return new Job<>(() -> member.asClassifier(header, classNames));
  }

  public static Job<byte[]> save(Member member) {
    return new Job<>(() -> toBytes(member));
  }

  public static byte[] toBytes(Member member) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(new DataOutputStream(bytes), member);
    return bytes.toByteArray();
  }

  public static Job<Member> load(byte[] bytes, String[] allowed) {
    return new Job<>(
        () -> {
          JavaObjects objects = new JavaObjects(allowed);
          try {
            return read(new DataInputStream(new ByteArrayInputStream(bytes)), objects);
          } catch (IOException | RuntimeException fault) {
            throw new UserError("a member is damaged (" + fault + "). Copy or train it again.");
          }
        });
  }

  public static void write(DataOutputStream out, Member member) throws IOException {
    out.writeUTF(member.engine());
    member.write(out);
  }

  public static Member read(DataInputStream in, JavaObjects objects) throws Exception {
    switch (in.readUTF()) {
      case ConstantMember.ENGINE:
        return new ConstantMember();
      case StockMember.ENGINE:
        return StockMember.read(in, objects);
      case SmoMember.ENGINE:
        return SmoMember.read(in, objects);
      default:
        throw new IOException("a member is of an unknown kind");
    }
  }
}
