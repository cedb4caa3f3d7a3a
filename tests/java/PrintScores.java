import java.util.Arrays;
import java.util.stream.Collectors;
import meka.classifiers.multilabel.MultiLabelClassifier;
import meka.classifiers.multilabel.SemisupervisedClassifier;
import meka.core.MLUtils;
import meka.core.OptionUtils;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Takes a training file, a test file, and command lines or model files. Prints each test row's
 * scores in full.
 */
public final class PrintScores {
  private PrintScores() {}

  private static Instances read(String path) throws Exception {
    Instances data = DataSource.read(path);
    MLUtils.prepareData(data);
    return data;
  }

  public static void main(String[] args) throws Exception {
    for (String named : Arrays.copyOfRange(args, 2, args.length)) {
      System.out.println("\nclassifier " + named);
      MultiLabelClassifier classifier;
      if (named.endsWith(".model")) {
        classifier = (MultiLabelClassifier) SerializationHelper.read(named);
      } else {
        classifier = OptionUtils.fromCommandLine(MultiLabelClassifier.class, named);
        if (classifier instanceof SemisupervisedClassifier) {
          Instances unlabelled = MLUtils.setLabelsMissing(read(args[1]));
          ((SemisupervisedClassifier) classifier).introduceUnlabelledData(unlabelled);
        }
        classifier.buildClassifier(read(args[0]));
      }
      for (Instance row : read(args[1])) {
        Instance blank = (Instance) row.copy();
        for (int label = 0; label < row.classIndex(); label++) {
          blank.setValue(label, 0);
        }
        System.out.println(
            Arrays.stream(classifier.distributionForInstance(blank))
                .mapToObj(Double::toString)
                .collect(Collectors.joining(" ", "\nrow ", "")));
      }
    }
  }
}
