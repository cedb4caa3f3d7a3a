package pywekaps.core.smo;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import pywekaps.core.member.Problem;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Features;
import pywekaps.core.table.Table;
import weka.classifiers.Classifier;
import weka.classifiers.functions.SMO;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.Utils;

/** The fast engine on a data set of Weka's: what FastSMO trains, asks and stores. */
public final class SmoModel {
  private static final int FORMAT_VERSION = 1;

  /** Overrides the number of threads, by default one for each core. */
  private static final String THREADS_PROPERTY = "pywekaps.threads";

  /** Weka asks for one row at a time, and a new buffer would cost more than a sparse row's vote. */
  private static final ThreadLocal<Vector> BUFFER = ThreadLocal.withInitial(() -> new Vector(0));

  final Instances header;
  final SmoMember member;

  /** For each class, the points of its training rows, in their order. It may have none. */
  final int[][] pointsOfClass;

  private final Features features;

  private SmoModel(Features features, SmoMember member, int[][] pointsOfClass) {
    this.header = features.data;
    this.features = features;
    this.member = member;
    this.pointsOfClass = pointsOfClass;
  }

  /** Null where the engine does not cover these settings or rows. */
  public static SmoModel train(SMO settings, Instances data) throws Exception {
    if (!SmoDriver.covers(settings)) {
      return null;
    }
    settings.getCapabilities().testWithFail(data);
    if (!data.classAttribute().isNominal() || data.numClasses() < 2) {
      return null;
    }
    List<Instance> rows = new ArrayList<>();
    int sparseRows = 0;
    for (Instance row : data) {
      if (!row.classIsMissing() && row.weight() > 0) {
        rows.add(row);
        sparseRows += row instanceof SparseInstance ? 1 : 0;
      }
    }
    // Weka sums a mode's weights in one way for sparse rows, and in another for dense ones.
    if (rows.isEmpty() || sparseRows > 0 && sparseRows < rows.size()) {
      return null;
    }
    Features features = new Features(data);
    Table table = features.of(rows);
    if (!SmoDriver.covers(table)) {
      return null;
    }
    Problem problem = problemOf(rows, data);
    SmoDriver driver = new SmoDriver(settings, table);
    ScaledRows scaled = RecentRows.scaled(settings, table, () -> driver.scale(problem));
    int threads = Integer.getInteger(THREADS_PROPERTY, Runtime.getRuntime().availableProcessors());
    SmoMember member = driver.train(problem, scaled, threads);
    int[][] pointsOfClass = problem.rowsByClass();
    for (int[] ofClass : pointsOfClass) {
      Arrays.setAll(ofClass, i -> scaled.pointOf[ofClass[i]]);
    }
    return new SmoModel(features, member, pointsOfClass);
  }

  private static Problem problemOf(List<Instance> rows, Instances data) {
    int[] classes = rows.stream().mapToInt(row -> (int) row.classValue()).toArray();
    String[] names = new String[data.numClasses()];
    Arrays.setAll(names, data.classAttribute()::value);
    return new Problem(IntStream.range(0, classes.length).toArray(), classes, names);
  }

  public boolean isCalibrated() {
    return member.calibrations != null;
  }

  public boolean holdsRows() {
    return member.holdsRows();
  }

  /** The class with the most votes. */
  public int winner(Instance instance) throws Exception {
    return reader(instance).classify(0);
  }

  public double[] distribution(Instance instance) throws Exception {
    if (isCalibrated()) {
      return reader(instance).distribution(0);
    }
    int[] votes = votes(instance);
    double[] shares = new double[votes.length];
    for (int label = 0; label < votes.length; label++) {
      shares[label] = votes[label];
    }
    Utils.normalize(shares);
    return shares;
  }

  /** A class with no rows loses to every other, and two such classes do not vote. */
  public int[] votes(Instance instance) {
    int[] votes = reader(instance).votes(0);
    for (int label = 0; label < votes.length; label++) {
      votes[label] = pointsOfClass[label].length == 0 ? 0 : votes[label];
    }
    return votes;
  }

  private SmoMember.PairwiseReader reader(Instance instance) {
    if (BUFFER.get().axes.length < member.scaling.axisCount) {
      BUFFER.set(new Vector(member.scaling.axisCount));
    }
    return member.reader(features.of(List.of(instance)), BUFFER.get());
  }

  /** A stock SMO that prints this model and gives its weights. It cannot predict. */
  public SMO asStock(SMO settings) {
    return new StockForm(settings, this);
  }

  /** Calibrators go into the stream as objects, so that the stream's own filter sees them. */
  public void write(ObjectOutputStream out) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream numbers = new DataOutputStream(bytes);
    member.writeNumbers(numbers);
    for (int[] points : pointsOfClass) {
      Wire.writeInts(numbers, points);
    }
    out.writeInt(FORMAT_VERSION);
    out.writeObject(header);
    out.writeObject(member.calibrators());
    out.writeObject(bytes.toByteArray());
  }

  public static SmoModel read(ObjectInputStream in) throws IOException, ClassNotFoundException {
    if (in.readInt() > FORMAT_VERSION) {
      throw new InvalidObjectException("This model is from a newer FastSMO. Upgrade pyweka_ps.");
    }
    Instances header = (Instances) in.readObject();
    Classifier[] calibrators = (Classifier[]) in.readObject();
    DataInputStream numbers = new DataInputStream(new ByteArrayInputStream((byte[]) in.readObject()));
    SmoMember member;
    try {
      member = SmoMember.readNumbers(numbers).withCalibrators(calibrators);
    } catch (UserError noRoom) {
      throw new InvalidObjectException(noRoom.getMessage());
    }
    int[][] pointsOfClass = new int[member.classCount()][];
    for (int label = 0; label < pointsOfClass.length; label++) {
      pointsOfClass[label] = Wire.readInts(numbers);
    }
    return new SmoModel(new Features(header), member, pointsOfClass);
  }
}
