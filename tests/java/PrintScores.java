import java.util.Arrays;
import java.util.stream.Collectors;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.core.MLUtils;
import meka.core.OptionUtils;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** Takes a training file, a test file and a command line. Prints each test row's scores in full. */
public final class PrintScores {
  private PrintScores() {}

  private static Instances read(String path) throws Exception {
    Instances data = DataSource.read(path);
    MLUtils.prepareData(data);
    return data;
  }

  public static void main(String[] args) throws Exception {
    MultiLabelClassifier classifier =
        OptionUtils.fromCommandLine(MultiLabelClassifier.class, args[2]);
    classifier.buildClassifier(read(args[0]));
    for (Instance row : read(args[1])) {
      System.out.println(
          Arrays.stream(classifier.distributionForInstance(row))
              .mapToObj(Double::toString)
              .collect(Collectors.joining(" ")));
    }
  }
}
