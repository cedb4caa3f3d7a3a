package pywekaps.core.smo;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import weka.classifiers.functions.supportVector.Kernel;
import weka.classifiers.functions.supportVector.PolyKernel;
import weka.classifiers.functions.supportVector.RBFKernel;

/** A polynomial or RBF kernel as a function of dot products. */
final class KernelFormula {
  final boolean radial;

  /** The exponent, or the RBF's gamma. */
  private final double parameter;

  private final boolean lowerOrder;

  private KernelFormula(boolean radial, double parameter, boolean lowerOrder) {
    this.radial = radial;
    this.parameter = parameter;
    this.lowerOrder = lowerOrder;
  }

  /** Null for any other kernel, subclasses of these two included. */
  static KernelFormula of(Kernel kernel) {
    if (kernel.getClass() == PolyKernel.class) {
      PolyKernel poly = (PolyKernel) kernel;
      return new KernelFormula(false, poly.getExponent(), poly.getUseLowerOrder());
    }
    if (kernel.getClass() == RBFKernel.class) {
      return new KernelFormula(true, ((RBFKernel) kernel).getGamma(), false);
    }
    return null;
  }

  boolean isLinear() {
    return !radial && parameter == 1 && !lowerOrder;
  }

  /** The RBF's rounding depends on which vector comes first. */
  double apply(double dot, double firstSquaredNorm, double secondSquaredNorm) {
    if (radial) {
      return Math.exp(-parameter * (firstSquaredNorm - 2 * dot + secondSquaredNorm));
    }
    double base = lowerOrder ? dot + 1 : dot;
    return parameter == 1 ? base : Math.pow(base, parameter);
  }

  void write(DataOutputStream out) throws IOException {
    out.writeBoolean(radial);
    out.writeDouble(parameter);
    out.writeBoolean(lowerOrder);
  }

  static KernelFormula read(DataInputStream in) throws IOException {
    return new KernelFormula(in.readBoolean(), in.readDouble(), in.readBoolean());
  }
}
