package pywekaps.meka;

import java.io.DataInputStream;
import java.nio.charset.StandardCharsets;
import pywekaps.core.Predictor;
import pywekaps.core.Wire;
import weka.core.SerializationHelper;

/** Turns settings and a predictor on standard input into a MEKA model on standard output. */
public final class Export {
  private Export() {}

  /** The one argument is the classifier's class. */
  public static void main(String[] args) throws Exception {
    DataInputStream in = new DataInputStream(System.in);
    String[] settings = new String(Wire.readBytes(in), StandardCharsets.UTF_8).split("\0");
    Predictor predictor = Predictor.fromBytes(Wire.readBytes(in));
    PythonMethod method = (PythonMethod) Class.forName(args[0]).getConstructor().newInstance();
    method.adopt(settings, predictor);
    SerializationHelper.writeAll(System.out, new Object[] {method, predictor.header()});
  }
}
