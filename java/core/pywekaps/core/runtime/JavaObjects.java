package pywekaps.core.runtime;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.List;
import java.util.function.UnaryOperator;
import weka.core.WekaPackageClassLoaderManager;

/** Serialised Weka classifiers, read only through an allow-list. */
public final class JavaObjects {
  /** What runs scripts or expressions, calls methods by name, or opens a path held as text. */
  private static final String REFUSED =
      patterns(
              "!weka.classifiers.",
              "scripting.** sklearn.** mlr.** pyscript.** pmml.** evaluation.output.** Check*"
                  + " BVDecompose* CostMatrix bayes.net.GUI* bayes.net.search.fixed.FromFile"
                  + " meta.CostSensitiveClassifier meta.CVParameterSelection meta.Vote"
                  + " misc.InputMappedClassifier misc.SerializedClassifier")
          + patterns(
              "!weka.filters.",
              "scripting.** pyscript.** Check* supervised.attribute.AddClassification"
                  + " unsupervised.instance.SubsetByExpression")
          + patterns(
              "!weka.filters.unsupervised.attribute.",
              "AddCluster AddExpression KernelFilter MathExpression NumericTransform");

  private static final String ALLOWED =
      patterns(
              "weka.",
              "classifiers.** filters.** estimators.** attributeSelection.** clusterers.**"
                  + " experiment.Stats")
          + patterns(
              "weka.core.",
              "Instances Instance AbstractInstance DenseInstance SparseInstance"
                  + " BinarySparseInstance Attribute* NominalAttributeInfo DateAttributeInfo"
                  + " StringLocator RelationalLocator ProtectedProperties Range SingleIndex Tag"
                  + " SelectedTag Queue* FastVector Capabilities* DictionaryBuilder* Matrix"
                  + " NormalizableDistance EuclideanDistance ManhattanDistance ChebyshevDistance"
                  + " MinkowskiDistance matrix.* neighboursearch.** tokenizers.* stemmers.*"
                  + " stopwords.*")
          + "no.uib.cipr.matrix.**;"
          + "java.lang.Object;java.lang.String;java.lang.Number;java.lang.Double;java.lang.Float;"
          + "java.lang.Integer;java.lang.Long;java.lang.Short;java.lang.Byte;java.lang.Boolean;"
          + "java.lang.Character;java.lang.Enum;java.lang.StringBuffer;java.lang.StringBuilder;"
          + "java.util.ArrayList;java.util.Vector;java.util.Stack;java.util.LinkedList;"
          + "java.util.HashMap;java.util.LinkedHashMap;java.util.TreeMap;java.util.Hashtable;"
          + "java.util.HashSet;java.util.LinkedHashSet;java.util.TreeSet;java.util.Map$Entry;"
          + "java.util.Properties;java.util.BitSet;java.util.Random;java.util.Arrays$ArrayList;"
          + "java.util.Date;java.util.Locale;java.util.Calendar;java.util.GregorianCalendar;"
          + "java.util.TimeZone;java.util.SimpleTimeZone;sun.util.calendar.ZoneInfo;"
          + "java.util.concurrent.atomic.AtomicInteger;java.util.regex.Pattern;java.io.File;"
          + "java.text.*;java.math.*;!*";

  /** A hash table is allocated larger than the entries that follow it. */
  private static final int ARRAY_SLACK = 1 << 16;

  private final ObjectInputFilter filter;
  private final boolean keepsPaths;

  /** The patterns, in the syntax of jdk.serialFilter, allow more classes than the built-in list. */
  public JavaObjects(String... allowed) {
    String extra = allowed.length == 0 ? "" : String.join(";", allowed) + ";";
    filter = ObjectInputFilter.Config.createFilter(extra + REFUSED + ALLOWED);
    keepsPaths = List.of(allowed).contains("*") || List.of(allowed).contains("java.io.File");
  }

  private static String patterns(String prefix, String names) {
    return prefix + names.replace(" ", ";" + prefix) + ";";
  }

  /** Finds the classes of Weka packages, and blanks paths: a trained model needs no file. */
  private final class Input extends ObjectInputStream {
    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      enableResolveObject(!keepsPaths);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      try {
        return super.resolveClass(type);
      } catch (ClassNotFoundException notInWekaItself) {
        WekaPackages.load();
        String element = type.getName().replaceAll("^\\[+L|;$", "");
        ClassLoader loader = WekaPackageClassLoaderManager.forName(element, false).getClassLoader();
        return Class.forName(type.getName(), false, loader);
      }
    }

    @Override
    protected Object resolveObject(Object object) {
      return object instanceof File ? new File("") : object;
    }
  }

  public static void write(DataOutputStream out, Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
      objects.writeObject(object);
    }
    Wire.writeBytes(out, bytes.toByteArray());
  }

  /** A deep copy, in which each object is first given to {@code replace}. */
  public static Object copy(Object object, UnaryOperator<Object> replace) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            return replace.apply(part);
          }
        }) {
      objects.writeObject(object);
    }
    return new JavaObjects("*").deserialise(bytes.toByteArray());
  }

  public Object read(DataInputStream in) throws Exception {
    byte[] bytes = Wire.readBytes(in);
    try {
      return deserialise(bytes);
    } catch (ClassNotFoundException missing) {
      throw new UserError(
          "it needs a Java class that is not installed (" + missing.getMessage()
              + "). Install the Weka package that it was trained with.");
    }
  }

  private Object deserialise(byte[] bytes) throws Exception {
    Class<?>[] refused = new Class<?>[1];
    try (ObjectInputStream in = new Input(bytes)) {
      in.setObjectInputFilter(
          info -> {
            if (info.arrayLength() > (long) bytes.length + ARRAY_SLACK) {
              return Status.REJECTED;
            }
            Status status = filter.checkInput(info);
            if (status == Status.REJECTED) {
              refused[0] = info.serialClass();
            }
            return status;
          });
      return in.readObject();
    } catch (InvalidClassException fault) {
      if (refused[0] == null) {
        throw fault;
      }
      Class<?> type = refused[0];
      while (type.isArray()) {
        type = type.getComponentType();
      }
      throw new UserError(
          "it holds the Java class " + type.getName() + ", which is not on the allow-list. If you"
              + " trust the file, name that class with --allow (in Python, allow=[...]).");
    }
  }
}
