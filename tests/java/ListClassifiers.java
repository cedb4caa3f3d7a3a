import java.lang.reflect.Modifier;
import meka.classifiers.multilabel.MultiLabelClassifier;
import weka.core.ClassDiscovery;

/** Prints the multi-label classifiers of the packages that MEKA's chooser lists, and of one more. */
public final class ListClassifiers {
  private ListClassifiers() {}

  public static void main(String[] args) throws Exception {
    String top = "meka.classifiers.multilabel";
    String[] packages = {
      top, top + ".meta", top + ".incremental", top + ".incremental.meta", top + ".neurofuzzy"
    };
    for (String name : ClassDiscovery.find(MultiLabelClassifier.class, packages)) {
      if (Modifier.isPublic(Class.forName(name).getModifiers())) {
        System.out.println(name);
      }
    }
  }
}
