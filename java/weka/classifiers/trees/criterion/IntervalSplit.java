package weka.classifiers.trees.criterion;

import java.util.Arrays;
import java.util.Map;
import lpdisc.Conditions;
import lpdisc.Conditions.Span;
import lpdisc.Dates;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** A branch for each interval of a numeric attribute, printed in its own units. Internal. */
public final class IntervalSplit extends ClassifierSplitModel {
  private static final long serialVersionUID = 1L;

  private final int index;
  private final double[] thresholds;

  /** The attribute if it is a date, for the time zone of the thresholds. Otherwise null. */
  private final Attribute date;

  /** The numbers that the splits above let through. Null in models of version 3 and before. */
  private Span reach;

  IntervalSplit(Attribute attribute, double[] thresholds, Distribution known) {
    index = attribute.index();
    this.thresholds = thresholds;
    date = attribute.isDate() ? attribute : null;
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

  /** Moves each threshold down to a value that occurs in training. */
  void snapToValues(TrainingValues values, Attribute attribute) {
    for (int at = 0; at < thresholds.length; at++) {
      thresholds[at] = values.highestUpTo(thresholds[at], attribute);
    }
  }

  public int attIndex() {
    return index;
  }

  /** The highest value that takes a branch other than the last. */
  public double threshold(int branch) {
    return thresholds[branch];
  }

  public Attribute date() {
    return date;
  }

  @Override
  public int whichSubset(Instance row) {
    double value = row.value(index);
    if (Double.isNaN(value)) {
      return -1;
    }
    if (date != null && row.dataset() != null) {
      value = Dates.moved(value, row.attribute(index), date);
    }
    int branch = 0;
    while (branch < thresholds.length && value > thresholds[branch]) {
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
    double[] shares = new double[m_numSubsets];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = m_distribution.perBag(branch) / m_distribution.total();
    }
    return shares;
  }

  @Override
  public String leftSide(Instances header) {
    return header.attribute(index).name();
  }

  @Override
  public String rightSide(int branch, Instances header) {
    Attribute attribute = header.attribute(index);
    return " " + Conditions.text(attribute, span(branch), reach == null ? Span.ALL : reach);
  }

  private Span span(int branch) {
    double above = branch == 0 ? Double.NEGATIVE_INFINITY : thresholds[branch - 1];
    double upTo = branch == thresholds.length ? Double.POSITIVE_INFINITY : thresholds[branch];
    return new Span(above, upTo);
  }

  /**
   * Tells the splits from this node down which numbers reach them. {@code reaches} has, by
   * attribute, the numbers that get as far as the node.
   */
  static void setReaches(ClassifierTree node, Map<Integer, Span> reaches) {
    if (node.isLeaf()) {
      return;
    }
    if (!(node.getLocalModel() instanceof IntervalSplit)) {
      Arrays.stream(node.getSons()).forEach(child -> setReaches(child, reaches));
      return;
    }
    IntervalSplit split = (IntervalSplit) node.getLocalModel();
    split.reach = reaches.getOrDefault(split.index, Span.ALL);
    for (int branch = 0; branch < split.m_numSubsets; branch++) {
      reaches.put(split.index, split.span(branch).within(split.reach));
      setReaches(node.getSons()[branch], reaches);
    }
    reaches.put(split.index, split.reach);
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
