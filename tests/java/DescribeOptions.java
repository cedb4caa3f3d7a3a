import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import meka.classifiers.multilabel.ProblemTransformationMethod;
import meka.core.OptionUtils;
import weka.core.Utils;

/** For each command line: the options of a copy made as the Experimenter makes it, or why not. */
public final class DescribeOptions {
  private DescribeOptions() {}

  public static void main(String[] args) throws Exception {
    for (String line : args) {
      ProblemTransformationMethod method;
      try {
        method = OptionUtils.fromCommandLine(ProblemTransformationMethod.class, line);
      } catch (Exception refusal) {
        System.out.println(refusal.getMessage());
        continue;
      }
      ProblemTransformationMethod copy = (ProblemTransformationMethod) OptionUtils.shallowCopy(method);
      Class<?> type = method.getClass();
      for (PropertyDescriptor property :
          Introspector.getBeanInfo(type, ProblemTransformationMethod.class).getPropertyDescriptors()) {
        if (property.getWriteMethod() != null && !property.getName().equals("options")) {
          type.getMethod(property.getName() + "TipText"); // Throws where the form would lack a tip.
        }
      }
      boolean cites = copy.globalInfo().matches("(?s).*See:.*20\\d\\d.*");
      System.out.println(cites + " " + Utils.joinOptions(copy.getOptions()));
    }
  }
}
