package weka.classifiers.trees.distilled;

import java.util.Arrays;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Instance;
import weka.core.Instances;

/** Two branches, for a cut or for two sets of labels. Internal. Saved models hold these fields. */
public final class DistilledSplit extends ClassifierSplitModel {
  private static final long serialVersionUID = 1L;

  public final int index;

  /** For a number, the highest that takes the first branch. */
  public final double threshold;

  /** For a label, whether it takes the first branch. Null for numbers. */
  private final boolean[] firstLabels;

  /** It is -1 if training had no missing value. Such a row then takes both branches, as in J48. */
  public final int missingBranch;

  /** The real rows, by branch and class. */
  public Distribution counts;

  private String[] conditions;

  DistilledSplit(int index, double threshold, boolean[] firstLabels, int missingBranch) {
    this.index = index;
    this.threshold = threshold;
    this.firstLabels = firstLabels;
    this.missingBranch = missingBranch;
    m_numSubsets = 2;
  }

  /** For each branch, its text and the class that it predicts. */
  void describe(Distribution realRows, String[] texts, int[] predicted) {
    counts = realRows;
    conditions = texts;
    m_distribution = new PrintedCounts(realRows, predicted);
  }

  /** J48 prints a branch's largest class, which among few real rows may not be ours. */
  private static final class PrintedCounts extends Distribution {
    private static final long serialVersionUID = 1L;

    /** J48 sees a class of this weight, and prints that weight as none. */
    private static final double TRACE = 1e-4;

    PrintedCounts(Distribution realRows, int[] predicted) {
      super(realRows.matrix());
      m_perClassPerBag = new double[predicted.length][numClasses()];
      for (int branch = 0; branch < predicted.length; branch++) {
        double right = realRows.perClassPerBag(branch, predicted[branch]);
        m_perClassPerBag[branch][predicted[branch]] = Math.max(right, TRACE);
      }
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

  Instance[] rowsOf(int branch, Instance[] rows) {
    return Arrays.stream(rows).filter(row -> whichSubset(row) == branch).toArray(Instance[]::new);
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
