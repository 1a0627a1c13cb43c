package lpdisc;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** A split or a leaf of a {@link GivenTree}. Internal. Saved models hold these fields. */
public final class GivenSplit extends ClassifierSplitModel {
  private static final long serialVersionUID = 1L;

  private final int index;

  /** The highest number, or number of a label, in each span. The last is infinite. */
  private final double[] ends;

  private final int[] branchOfSpan;

  /** It is -1 if a missing value takes every branch by its share, as in J48. */
  private final int missingBranch;

  /** Of each branch or, at a leaf, of each class. */
  private final double[] shares;

  /** The attribute if it is a date, for the time zone of the ends. Otherwise null. */
  private final Attribute date;

  /** A leaf is only its shares. A split goes on with the other fields, after a semicolon each. */
  GivenSplit(String line, Instances header) {
    String[] fields = line.split(";");
    boolean isLeaf = fields.length == 1;
    shares = numbers(fields[0]).toArray();
    index = isLeaf ? 0 : Integer.parseInt(fields[1]);
    missingBranch = isLeaf ? -1 : Integer.parseInt(fields[2]);
    ends = isLeaf ? null : numbers(fields[3]).toArray();
    branchOfSpan = isLeaf ? null : numbers(fields[4]).mapToInt(branch -> (int) branch).toArray();
    date = header.attribute(index).isDate() ? header.attribute(index) : null;
    m_numSubsets = isLeaf ? 1 : shares.length;
  }

  private static DoubleStream numbers(String list) {
    return Arrays.stream(list.split(",")).mapToDouble(Double::parseDouble);
  }

  int numChildren() {
    return ends == null ? 0 : shares.length;
  }

  @Override
  public int whichSubset(Instance row) {
    if (row.isMissing(index)) {
      return missingBranch;
    }
    double value = row.value(index);
    if (date != null && row.dataset() != null) {
      value = Dates.moved(value, row.attribute(index), date);
    }
    // Adding zero makes 0 of -0, which the search would tell apart.
    int place = Arrays.binarySearch(ends, value + 0.0);
    return branchOfSpan[place >= 0 ? place : -place - 1];
  }

  @Override
  public double[] weights(Instance row) {
    return whichSubset(row) >= 0 ? null : shares;
  }

  @Override
  public double classProb(int label, Instance row, int branch) {
    return shares[label];
  }

  /** Returns the probability as it was given. Any smoothing is in the probabilities already. */
  @Override
  public double classProbLaplace(int label, Instance row, int branch) {
    return shares[label];
  }

  @Override
  public void buildClassifier(Instances rows) {
    throw new UnsupportedOperationException("this split is given, and not learned");
  }

  @Override
  public String leftSide(Instances header) {
    return header.attribute(index).name();
  }

  @Override
  public String rightSide(int branch, Instances header) {
    throw new UnsupportedOperationException("the root of this tree has its text");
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
