package weka.classifiers.trees;

import weka.classifiers.trees.criterion.Criterion;
import weka.classifiers.trees.distilled.DistilledTree;
import weka.classifiers.trees.distilled.Examples;
import weka.core.Instances;
import weka.gui.GPCIgnore;

/** A J48 tree that learns from a teacher's examples. Python makes those, and Weka scores it. */
@GPCIgnore
public class DistilledJ48 extends J48 {
  private static final long serialVersionUID = 1L;

  /** {@code price} is the loss that a leaf must save. */
  public void distill(
      Examples examples, Instances realRows, String criterion, double price, int maxLeaves)
      throws Exception {
    m_root = DistilledTree.of(examples, realRows, Criterion.named(criterion), price, maxLeaves);
  }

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
