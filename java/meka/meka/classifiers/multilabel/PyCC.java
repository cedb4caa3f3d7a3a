package meka.classifiers.multilabel;

import pywekaps.meka.Papers;
import pywekaps.meka.PythonMethod;
import weka.core.OptionMetadata;
import weka.core.TechnicalInformation;

/** A classifier chain. */
public class PyCC extends PythonMethod {
  private static final long serialVersionUID = 1L;

  private static final String ORDER_TIP =
      "The order of the labels in the chain: that of the columns (the default), or random.";

  public enum Order { columns, random }

  public PyCC() {
    super("cc");
  }

  public static void main(String[] args) throws Exception {
    runCommand(new PyCC(), args);
  }

  @Override
  protected String description() {
    return "A classifier chain: each label's classifier also gets the labels before it.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Papers.chains();
  }

  @OptionMetadata(displayName = "order", description = ORDER_TIP, displayOrder = 1,
      commandLineParamName = "order", commandLineParamSynopsis = "-order <columns|random>")
  public void setOrder(Order value) {
    set("order", value);
  }

  public Order getOrder() {
    return Order.valueOf(get("order", "columns"));
  }

  public String orderTipText() {
    return ORDER_TIP;
  }
}
