package pywekaps.meka;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import meka.classifiers.MultiXClassifier;
import meka.classifiers.multitarget.MultiTargetClassifier;
import meka.experiment.evaluationstatistics.EvaluationStatistics;
import pywekaps.core.model.Model;
import pywekaps.core.runtime.JavaObjects;
import pywekaps.core.runtime.UserError;
import pywekaps.core.runtime.Wire;
import pywekaps.core.table.Header;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.Utils;

/** Opens for Python what MEKA has serialised: a model, or an experiment's statistics. */
public final class SavedFiles {
  private SavedFiles() {}

  public static void main(String[] args) throws Exception {
    Server.serve(SavedFiles::answer);
  }

  private static void answer(DataInputStream in, DataOutputStream out) throws Exception {
    String task = Wire.readText(in);
    Object[] saved = SerializationHelper.readAll(new ByteArrayInputStream(Wire.readBytes(in)));
    if (saved.length == 0) {
      throw new UserError("It is cut or damaged. Save it again.");
    }
    if (task.equals("statistics")) {
      writeStatistics(saved[0], out);
    } else if (saved[0] instanceof PythonMethod) {
      Model model = ((PythonMethod) saved[0]).model();
      Wire.writeText(out, "ours");
      model.writeForPython(out);
    } else {
      writeMekas(saved, out);
    }
  }

  private static void writeMekas(Object[] saved, DataOutputStream out) throws Exception {
    if (!(saved[0] instanceof MultiXClassifier) || saved[0] instanceof MultiTargetClassifier) {
      throw new UserError(
          "It holds a " + saved[0].getClass().getName() + ". Give a multi-label model that MEKA saved.");
    }
    if (saved.length < 2 || !(saved[1] instanceof Instances)) {
      throw new UserError(
          "It lacks the header of its data. Save it from the Explorer, or with MEKA's -d.");
    }
    Instances header = new Instances((Instances) saved[1], 0).stringFreeStructure();
    Wire.writeText(out, "MEKA's");
    Wire.writeText(out, Utils.toCommandLine(saved[0]));
    out.writeInt(header.classIndex());
    Header.of(header).write(out);
    JavaObjects.write(out, new Object[] {saved[0], header});
  }

  /** As the lines of a KeyValuePairs file, so that Python has one reader. */
  private static void writeStatistics(Object saved, DataOutputStream out) throws IOException, UserError {
    if (!(saved instanceof List)) {
      throw new UserError(
          "It holds a " + saved.getClass().getName() + ", and no results. Give the file of the"
              + " experiment's statistics handler, or an export of its Statistics tab.");
    }
    StringBuilder lines = new StringBuilder();
    for (Object each : (List<?>) saved) {
      EvaluationStatistics fold = (EvaluationStatistics) each;
      lines.append("Classifier=" + fold.getCommandLine() + "\tRelation=" + fold.getRelation());
      for (Map.Entry<String, Number> value : fold.entrySet()) {
        lines.append("\t" + value.getKey() + "=" + value.getValue());
      }
      lines.append("\n");
    }
    Wire.writeText(out, lines.toString());
  }
}
