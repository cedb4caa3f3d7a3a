package pywekaps.core.member;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.table.Header;
import pywekaps.core.table.Table;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Any Weka classifier, trained and asked exactly as Weka would. */
public final class StockMember implements Member {
  public static final String ENGINE = "stock";

  private final Classifier classifier;
  private final int classCount;
  private final boolean sparse;

  private StockMember(Classifier classifier, int classCount, boolean sparse) {
    this.classifier = classifier;
    this.classCount = classCount;
    this.sparse = sparse;
  }

  public static StockMember train(Classifier template, Table table, Problem problem)
      throws Exception {
    boolean sparse = table.columns != null;
    Instances data = table.header.withClass(problem.classCount);
    for (int i = 0; i < problem.rows.length; i++) {
      data.add(table.instance(problem.rows[i], problem.classes[i], data, sparse));
    }
    Classifier classifier = AbstractClassifier.makeCopy(template);
    classifier.buildClassifier(data);
    return new StockMember(classifier, problem.classCount, sparse);
  }

  @Override
  public int classCount() {
    return classCount;
  }

  @Override
  public Reader reader(Table table) {
    Instances header = table.header.withClass(classCount);
    // Weka's classifiers keep state while they predict, so they take one row at a time.
    return new Reader() {
      @Override
      public int classify(int row) throws Exception {
        synchronized (classifier) {
          double predicted = classifier.classifyInstance(unlabelled(row));
          return Utils.isMissingValue(predicted) ? 0 : (int) predicted;
        }
      }

      @Override
      public double[] distribution(int row) throws Exception {
        synchronized (classifier) {
          return classifier.distributionForInstance(unlabelled(row)).clone();
        }
      }

      private Instance unlabelled(int row) {
        Instance instance = table.instance(row, Utils.missingValue(), header, sparse);
        instance.setWeight(1);
        return instance;
      }
    };
  }

  @Override
  public String engine() {
    return ENGINE;
  }

  @Override
  public boolean holdsRows() throws Exception {
    AtomicBoolean found = new AtomicBoolean();
    UnaryOperator<Object> notice =
        part -> {
          if (part instanceof Instance || part instanceof RowHolder && ((RowHolder) part).holdsRows()) {
            found.set(true);
          }
          return part;
        };
    synchronized (classifier) {
      JavaObjects.copy(classifier, notice);
    }
    return found.get();
  }

  /**
   * Classes are named in a copy, and not in training: random forests seed themselves from a row's
   * text, so their answers would depend on the names.
   */
  @Override
  public Classifier asClassifier(Header header, String[] classNames) throws Exception {
    Attribute numbered = header.withClass(classCount).classAttribute();
    UnaryOperator<Object> rename =
        part ->
            numbered.equals(part)
                ? new Attribute(numbered.name(), List.of(classNames), ((Attribute) part).index())
                : part;
    synchronized (classifier) {
      return (Classifier) JavaObjects.copy(classifier, rename);
    }
  }

  @Override
  public void write(DataOutputStream out) throws IOException {
    out.writeInt(classCount);
    out.writeBoolean(sparse);
    synchronized (classifier) {
      JavaObjects.write(out, classifier);
    }
  }

  public static StockMember read(DataInputStream in, JavaObjects objects) throws Exception {
    int classCount = in.readInt();
    boolean sparse = in.readBoolean();
    return new StockMember((Classifier) objects.read(in), classCount, sparse);
  }
}
