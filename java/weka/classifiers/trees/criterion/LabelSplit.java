package weka.classifiers.trees.criterion;

import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.Distribution;

/** J48's split of one label from the others, where a criterion has picked that label. */
final class LabelSplit extends BinC45Split {
  private static final long serialVersionUID = 1L;

  LabelSplit(int attribute, int label, Distribution sides) {
    super(attribute, 1, sides.total(), false);
    m_splitPoint = label;
    m_distribution = sides;
    m_numSubsets = 2;
  }
}
