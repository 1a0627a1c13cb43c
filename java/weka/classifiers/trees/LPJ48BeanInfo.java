package weka.classifiers.trees;

import lpdisc.ShownProperties;

/** Keeps the filter and the tree inside LPJ48 from being replaced in Weka's editor. Internal. */
public final class LPJ48BeanInfo extends ShownProperties {
  public LPJ48BeanInfo() {
    super(LPJ48.class, "criterion", "intervals", "confidenceFactor", "minNumObj", "python");
  }
}
