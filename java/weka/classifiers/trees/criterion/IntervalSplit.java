package weka.classifiers.trees.criterion;

import java.util.Arrays;
import java.util.stream.IntStream;
import lpdisc.BinNumbers;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** A branch for each interval of a numeric attribute, printed in the attribute's own units. */
final class IntervalSplit extends ClassifierSplitModel {
  private static final long serialVersionUID = 1L;

  private final int index;
  private final double[] thresholds;

  IntervalSplit(Attribute attribute, double[] thresholds, Distribution known) {
    index = attribute.index();
    this.thresholds = thresholds;
    m_numSubsets = thresholds.length + 1;
    m_distribution = known;
  }

  /** The thresholds are given, so building is counting. */
  @Override
  public void buildClassifier(Instances rows) throws Exception {
    resetDistribution(rows);
  }

  @Override
  public void resetDistribution(Instances rows) throws Exception {
    Distribution counts = new Distribution(m_numSubsets, rows.numClasses());
    for (Instance row : rows) {
      if (!row.isMissing(index)) {
        counts.add(whichSubset(row), row);
      }
    }
    counts.addInstWithUnknown(rows, index);
    m_distribution = counts;
  }

  void snapToValues(Instances rows) {
    double[] highest = new double[m_numSubsets];
    Arrays.fill(highest, Double.NEGATIVE_INFINITY);
    for (Instance row : rows) {
      int branch = whichSubset(row);
      if (branch >= 0) {
        highest[branch] = Math.max(highest[branch], row.value(index));
      }
    }
    System.arraycopy(highest, 0, thresholds, 0, thresholds.length);
  }

  @Override
  public int whichSubset(Instance row) {
    if (row.isMissing(index)) {
      return -1;
    }
    int branch = 0;
    while (branch < thresholds.length && row.value(index) > thresholds[branch]) {
      branch++;
    }
    return branch;
  }

  /** A row without a value goes down every branch, in proportion to the branch's size. */
  @Override
  public double[] weights(Instance row) {
    if (!row.isMissing(index)) {
      return null;
    }
    return IntStream.range(0, m_numSubsets)
        .mapToDouble(branch -> m_distribution.perBag(branch) / m_distribution.total())
        .toArray();
  }

  @Override
  public String leftSide(Instances header) {
    return header.attribute(index).name();
  }

  @Override
  public String rightSide(int branch, Instances header) {
    String above = branch == 0 ? "" : " > " + thresholdText(branch - 1, header);
    String upTo = branch == thresholds.length ? "" : " <= " + thresholdText(branch, header);
    return above.isEmpty() || upTo.isEmpty() ? above + upTo : above + " and" + upTo;
  }

  private String thresholdText(int number, Instances header) {
    String[] cuts = BinNumbers.cutsOf(header.attribute(index));
    // Interval n ends at cut n, so "interval <= 1.5" and "interval <= 1" are both "value <= cut 1".
    double threshold = thresholds[number];
    return cuts == null ? Utils.doubleToString(threshold, 6) : cuts[(int) threshold];
  }

  /** The generated code tries the branches in order, so each needs only its upper end. */
  @Override
  public String sourceExpression(int branch, Instances header) {
    if (branch < 0) {
      return "i[" + index + "] == null";
    }
    String value = "((Double) i[" + index + "]).doubleValue()";
    return branch < thresholds.length
        ? value + " <= " + thresholds[branch]
        : value + " > " + thresholds[branch - 1];
  }

  @Override
  public String getRevision() {
    return "1";
  }
}
