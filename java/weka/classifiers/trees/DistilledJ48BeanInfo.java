package weka.classifiers.trees;

import lpdisc.ShownProperties;

/** Keeps J48's options, which a distilled tree does not have, out of Weka's editor. Internal. */
public final class DistilledJ48BeanInfo extends ShownProperties {
  public DistilledJ48BeanInfo() {
    super(DistilledJ48.class, "criterion", "maxLeaves", "constraints", "seed", "python");
  }
}
