package pywekaps.meka;

import java.lang.reflect.Field;
import meka.classifiers.multilabel.MULAN;
import meka.classifiers.multilabel.ProblemTransformationMethod;
import meka.core.F;
import mulan.classifier.MultiLabelLearner;
import mulan.classifier.MultiLabelOutput;
import weka.core.Instance;
import weka.core.Instances;

/**
 * The whole answers of a trained Mulan method. MEKA passes on only the scores, and drops the labels
 * that the method chose, such as those above the calibration label of calibrated label ranking.
 */
final class MulanOutputs {
  private final MultiLabelLearner learner;
  private final Instances header;

  MulanOutputs(MULAN trained) throws ReflectiveOperationException {
    learner = (MultiLabelLearner) field(MULAN.class, "m_MULAN", trained);
    header = (Instances) field(ProblemTransformationMethod.class, "m_InstancesTemplate", trained);
  }

  MultiLabelOutput of(Instance row) throws Exception {
    Instance labelsLast = F.meka2mulan((Instance) row.copy(), row.classIndex());
    labelsLast.setDataset(header);
    return learner.makePrediction(labelsLast);
  }

  private static Object field(Class<?> owner, String name, MULAN trained)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(trained);
  }
}
