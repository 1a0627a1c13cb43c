package weka.classifiers.trees;

import weka.core.Instances;
import weka.gui.GPCIgnore;

/** A J48 tree that Python has distilled from a teacher, and that Weka only scores. */
@GPCIgnore
public class DistilledJ48 extends J48 {
  private static final long serialVersionUID = 1L;

  /** Without a teacher it would be another learner under the same name. */
  @Override
  public void buildClassifier(Instances rows) {
    throw new UnsupportedOperationException(
        "a distilled tree needs its teacher, so only DistilledJ48 in Python can train it");
  }

  @Override
  public String toString() {
    return m_root == null ? super.toString() : "J48 distilled tree\n------------------\n" + m_root;
  }

  public static void main(String[] args) {
    runClassifier(new DistilledJ48(), args);
  }
}
