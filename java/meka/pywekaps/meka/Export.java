package pywekaps.meka;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import pywekaps.core.Predictor;
import pywekaps.core.runtime.Wire;
import weka.core.SerializationHelper;

/** Turns a classifier's class, its settings and a predictor into a model file of MEKA's. */
public final class Export {
  private Export() {}

  public static void main(String[] args) throws Exception {
    Server.serve(Export::answer);
  }

  private static void answer(DataInputStream in, DataOutputStream out) throws Exception {
    Class<?> type = Class.forName(Wire.readText(in));
    String[] settings = Wire.readText(in).split("\0");
    Predictor predictor = Predictor.fromBytes(Wire.readBytes(in));
    PythonMethod method = (PythonMethod) type.getConstructor().newInstance();
    method.adopt(settings, predictor);
    SerializationHelper.writeAll(out, new Object[] {method, predictor.model.emptyData()});
  }
}
