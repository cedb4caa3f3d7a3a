package pywekaps.meka;

import java.io.DataInputStream;
import pywekaps.core.Predictor;
import pywekaps.core.runtime.Wire;
import weka.core.SerializationHelper;

/** Turns settings and a predictor on standard input into a MEKA model on standard output. */
public final class Export {
  private Export() {}

  /** The one argument is the classifier's class. */
  public static void main(String[] args) throws Exception {
    DataInputStream in = new DataInputStream(System.in);
    String[] settings = Wire.readText(in).split("\0");
    Predictor predictor = Predictor.fromBytes(Wire.readBytes(in));
    PythonMethod method = (PythonMethod) Class.forName(args[0]).getConstructor().newInstance();
    method.adopt(settings, predictor);
    SerializationHelper.writeAll(System.out, new Object[] {method, predictor.model.emptyData()});
  }
}
