package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import pywekaps.core.member.Member;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.WekaPackages;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;
import weka.classifiers.meta.MultiClassClassifier;
import weka.core.Utils;

/** A model of the fast engine: one SVM for each pair of classes, in stock SMO's order. */
public final class SmoMember implements Member {
  public static final String ENGINE = "fast";
  private static final int FIRST_CLASSES = 32;

  /** In a file, it stands where a linear member otherwise has its number of pairs. */
  private static final int DUAL_MARK = 0;

  private final int classCount;
  final Scaling scaling;
  final KernelFormula formula;

  /** The training rows; null where the pairs keep only weights. */
  final Points supports;

  private final Pair[] pairs;

  /** Whether {@link DualPair}s are saved as they are, and not as their weights. */
  private final boolean savedDual;

  /** Null without -M. */
  final Calibration[] calibrations;

  SmoMember(
      int classCount,
      Scaling scaling,
      KernelFormula formula,
      Points supports,
      Pair[] pairs,
      Calibration[] calibrations,
      boolean savedDual) {
    this.classCount = classCount;
    this.scaling = scaling;
    this.formula = formula;
    this.supports = supports;
    this.pairs = pairs;
    this.calibrations = calibrations;
    this.savedDual = savedDual;
  }

  @Override
  public int classCount() {
    return classCount;
  }

  @Override
  public boolean holdsRows() {
    return savedDual || !formula.isLinear();
  }

  @Override
  public Member savedWithRows() {
    boolean dual = pairs[0] instanceof DualPair;
    return new SmoMember(classCount, scaling, formula, supports, pairs, calibrations, dual);
  }

  Pair pair(int first, int second) {
    return pairs[(int) ((long) first * (2 * classCount - first - 1) / 2) + second - first - 1];
  }

  @Override
  public PairwiseReader reader(Table table) {
    return reader(table, new Vector(scaling.axisCount));
  }

  /** The buffer must have room for every axis. */
  PairwiseReader reader(Table table, Vector buffer) {
    buffer.row = -1;
    return new PairwiseReader(table, buffer);
  }

  @Override
  public boolean preparesRowsAs(Member other) {
    return other instanceof SmoMember
        && ((SmoMember) other).scaling == scaling
        && ((SmoMember) other).supports == supports;
  }

  @Override
  public Reader readerBeside(Reader other) {
    return new PairwiseReader(((PairwiseReader) other).table, ((PairwiseReader) other).x);
  }

  /** Rows that the first classes say are alike need the same pairs, and find them in the cache. */
  @Override
  public int[] bestOrder(Table table, int[] rows) {
    int[] order = Member.super.bestOrder(table, rows);
    if (classCount < 8 * FIRST_CLASSES || supports != null) {
      return order;
    }
    PairwiseReader reader = reader(table);
    Tournament heat = new Tournament(FIRST_CLASSES, reader);
    long[] keys = new long[rows.length];
    for (int i = 0; i < rows.length; i++) {
      reader.select(rows[i]);
      keys[i] = (long) heat.winner() << Integer.SIZE | i;
    }
    return Arrays.stream(keys).sorted().mapToInt(key -> (int) key).toArray();
  }

  final class PairwiseReader implements Reader, Tournament.Referee {
    private final Table table;
    private final Vector x;
    private final Tournament tournament = new Tournament(classCount, this);

    private PairwiseReader(Table table, Vector x) {
      this.table = table;
      this.x = x;
    }

    @Override
    public int winner(int one, int other) {
      int first = Math.min(one, other);
      int second = Math.max(one, other);
      return pair(first, second).votesForSecond(x) ? second : first;
    }

    @Override
    public int classify(int row) throws Exception {
      if (calibrations != null) {
        return Utils.maxIndex(distribution(row));
      }
      select(row);
      return tournament.winner();
    }

    @Override
    public double[] distribution(int row) throws Exception {
      if (calibrations != null) {
        return coupled(row);
      }
      int[] votes = votes(row);
      double[] shares = new double[classCount];
      for (int label = 0; label < classCount; label++) {
        shares[label] = (double) votes[label] / pairs.length;
      }
      return shares;
    }

    int[] votes(int row) {
      select(row);
      int[] votes = new int[classCount];
      for (int first = 0; first < classCount; first++) {
        for (int second = first + 1; second < classCount; second++) {
          votes[winner(first, second)]++;
        }
      }
      return votes;
    }

    private double[] coupled(int row) throws Exception {
      select(row);
      if (classCount == 2) {
        return calibrations[0].probabilities(pairs[0].output(x));
      }
      double[][] weights = new double[classCount][classCount];
      double[][] chances = new double[classCount][classCount];
      for (int first = 0, index = 0; first < classCount; first++) {
        for (int second = first + 1; second < classCount; second++, index++) {
          if (calibrations[index].classifier == null) {
            continue; // Neither class had a row.
          }
          weights[first][second] = calibrations[index].weight;
          chances[first][second] = calibrations[index].probabilities(pairs[index].output(x))[0];
        }
      }
      return MultiClassClassifier.pairwiseCoupling(weights, chances);
    }

    private void select(int row) {
      if (x.row == row) {
        return;
      }
      x.row = row;
      scaling.apply(table, row, x);
      if (supports != null) {
        double norm = x.squaredNorm();
        x.norm = Math.sqrt(norm);
        x.kernel = supports.dotWithAll(x.axes, x.values, x.size);
        for (int point = 0; !formula.isLinear() && point < supports.count; point++) {
          x.kernel[point] = formula.apply(x.kernel[point], norm, supports.squaredNorms[point]);
        }
      }
    }
  }

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public Classifier asClassifier(Header header, String[] classNames) throws Exception {
    WekaPackages.introduce(FittedSmo.class.getNestMembers());
    return new FittedSmo(this, header, classNames);
  }

  @Override
  public void write(DataOutputStream out) throws IOException {
    writeNumbers(out);
    if (calibrations != null) {
      JavaObjects.write(out, Arrays.copyOf(calibrators(), pairs.length, Object[].class));
    }
  }

  /** Null without -M. */
  Classifier[] calibrators() {
    return calibrations == null
        ? null
        : Arrays.stream(calibrations).map(c -> c.classifier).toArray(Classifier[]::new);
  }

  /** Writes all but the calibrators. */
  void writeNumbers(DataOutputStream out) throws IOException {
    out.writeInt(classCount);
    scaling.write(out);
    formula.write(out);
    if (savedDual) {
      out.writeInt(DUAL_MARK);
    }
    if (holdsRows()) {
      supports.write(out);
    }
    out.writeInt(pairs.length);
    for (Pair pair : pairs) {
      (savedDual ? pair : pair.plain()).write(out);
    }
    out.writeBoolean(calibrations != null);
    if (calibrations != null) {
      Wire.writeDoubles(out, Arrays.stream(calibrations).mapToDouble(c -> c.weight).toArray());
    }
  }

  public static SmoMember read(DataInputStream in, JavaObjects objects) throws Exception {
    SmoMember member = readNumbers(in);
    return member.calibrations == null ? member : member.withCalibrators((Object[]) objects.read(in));
  }

  /** Completes a member that {@link #readNumbers} gave. */
  SmoMember withCalibrators(Object[] fitted) {
    if (calibrations != null) {
      Arrays.setAll(calibrations, i -> new Calibration((Classifier) fitted[i], calibrations[i].weight));
    }
    return this;
  }

  static SmoMember readNumbers(DataInputStream in) throws IOException, UserError {
    int classCount = in.readInt();
    Scaling scaling = Scaling.read(in);
    KernelFormula formula = KernelFormula.read(in);
    int linearPairs = formula.isLinear() ? Wire.readCount(in) : -1;
    boolean dual = linearPairs == DUAL_MARK;
    Points supports = linearPairs > 0 ? null : Points.read(in, scaling.axisCount);
    Pair[] pairs = new Pair[supports == null ? linearPairs : Wire.readCount(in)];
    Wire.require(classCount > 1 && pairs.length == (long) classCount * (classCount - 1) / 2);
    WeightStore store = new WeightStore();
    for (int index = 0; index < pairs.length; index++) {
      if (supports == null) {
        pairs[index] = LinearPair.read(in, scaling.axisCount, store);
      } else {
        pairs[index] = dual ? DualPair.read(in, supports, store) : KernelPair.read(in, supports.count);
      }
    }
    Calibration[] calibrations = in.readBoolean() ? new Calibration[pairs.length] : null;
    if (calibrations != null) {
      double[] weights = Wire.readDoubles(in);
      Arrays.setAll(calibrations, i -> new Calibration(null, weights[i]));
    }
    return new SmoMember(classCount, scaling, formula, supports, pairs, calibrations, dual);
  }
}
