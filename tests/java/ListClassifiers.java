import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import meka.classifiers.multilabel.MultiLabelClassifier;

/** Takes MEKA's jar, and prints the multi-label classifiers in it. */
public final class ListClassifiers {
  private ListClassifiers() {}

  public static void main(String[] args) throws Exception {
    try (ZipFile jar = new ZipFile(args[0])) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("meka/classifiers/multilabel/[\\w/]+\\.class")) {
          Class<?> type = Class.forName(entry.getName().replace(".class", "").replace('/', '.'));
          if (MultiLabelClassifier.class.isAssignableFrom(type)
              && !Modifier.isAbstract(type.getModifiers())) {
            System.out.println(type.getName());
          }
        }
      }
    }
  }
}
