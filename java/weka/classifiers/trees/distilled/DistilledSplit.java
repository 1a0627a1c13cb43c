package weka.classifiers.trees.distilled;

import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Instance;
import weka.core.Instances;

/** A split of a distilled tree in a model of format 4, which holds these fields. Internal. */
public final class DistilledSplit extends ClassifierSplitModel {
  private static final long serialVersionUID = 1L;

  public int index;

  /** For a number, the highest that takes the first branch. */
  public double threshold;

  /** For a label, whether it takes the first branch. Null for numbers. */
  private boolean[] firstLabels;

  /** It is -1 if training had no missing value. Such a row then takes both branches, as in J48. */
  public int missingBranch;

  /** The real rows, by branch and class. */
  public Distribution counts;

  private String[] conditions;

  /** The counts that J48 prints, in which each branch's largest class is the predicted one. */
  private static final class PrintedCounts extends Distribution {
    private static final long serialVersionUID = 1L;

    private PrintedCounts() {
      super(0, 0);
    }
  }

  /** Whether each label takes the branch. Null for numbers. */
  public boolean[] labelsOf(int branch) {
    if (firstLabels == null) {
      return null;
    }
    boolean[] taken = new boolean[firstLabels.length];
    for (int label = 0; label < taken.length; label++) {
      taken[label] = firstLabels[label] == (branch == 0);
    }
    return taken;
  }

  @Override
  public void buildClassifier(Instances rows) {
    throw new UnsupportedOperationException("a distilled split is given, and not learned");
  }

  @Override
  public int whichSubset(Instance row) {
    if (row.isMissing(index)) {
      return missingBranch;
    }
    double value = row.value(index);
    boolean isFirst = firstLabels == null ? value <= threshold : firstLabels[(int) value];
    return isFirst ? 0 : 1;
  }

  @Override
  public double[] weights(Instance row) {
    if (whichSubset(row) >= 0) {
      return null;
    }
    return new double[] {counts.perBag(0) / counts.total(), counts.perBag(1) / counts.total()};
  }

  @Override
  public String leftSide(Instances header) {
    return header.attribute(index).name();
  }

  @Override
  public String rightSide(int branch, Instances header) {
    return " " + conditions[branch];
  }

  @Override
  public String sourceExpression(int branch, Instances header) {
    throw new UnsupportedOperationException("to_source() in Python writes this tree as Java");
  }

  @Override
  public String getRevision() {
    return "1";
  }
}
