package lpdisc;

import java.lang.reflect.Field;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.criterion.IntervalSplit;
import weka.classifiers.trees.distilled.DistilledSplit;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Attribute;
import weka.core.Instances;

/** A J48 tree as arrays for Python, with each node before its children. Internal. */
public final class Outline {
  private static final Field ROOT = Fields.named(J48.class, "m_root");
  private static final Field IS_EMPTY = Fields.named(ClassifierTree.class, "m_isEmpty");

  public final Instances header;

  // The next arrays describe the branch that leads to each node. The root has the parent -1.
  public final int[] parents;
  public final int[] attributes;

  /** The highest number that takes the branch, or its label. */
  public final double[] values;

  /** Whether it is for all other labels than its own. */
  public final boolean[] areOthers;

  /** If it takes a set of labels, whether it takes each. Otherwise null. */
  public final boolean[][] labelSets;

  /** Whether it takes missing values whole. */
  public final boolean[] takeMissing;

  /** What J48 prints for it after the attribute's name. */
  public final String[] texts;

  /** How much of a row without a value takes it. */
  public final double[] shares;

  // These two are in row-major order, with a column for each class.
  public final double[] counts;
  public final double[] probabilities;

  private final boolean isSmoothed;
  private final Instances zones;
  private int size;

  /**
   * Lays the tree out as arrays. {@code zones} has the dates in the time zones in which the tree
   * gets them. Null is UTC.
   */
  public Outline(J48 tree, Instances zones) throws Exception {
    ClassifierTree root = (ClassifierTree) Fields.read(ROOT, tree);
    header = root.getTrainingData();
    isSmoothed = tree.getUseLaplace();
    this.zones = zones;
    int numNodes = root.numNodes();
    parents = new int[numNodes];
    attributes = new int[numNodes];
    values = new double[numNodes];
    areOthers = new boolean[numNodes];
    labelSets = new boolean[numNodes][];
    takeMissing = new boolean[numNodes];
    texts = new String[numNodes];
    shares = new double[numNodes];
    counts = new double[numNodes * header.numClasses()];
    probabilities = new double[counts.length];

    parents[0] = -1;
    texts[0] = "";
    shares[0] = 1;
    Distribution all = new Distribution(countsOf(root.getLocalModel()));
    setClasses(0, all, 0, all, 0);
    size = 1;
    addChildren(root, 0);
  }

  private void addChildren(ClassifierTree parent, int parentNumber) {
    ClassifierSplitModel split = parent.getLocalModel();
    Distribution branches = countsOf(split);
    for (int branch = 0; !parent.isLeaf() && branch < split.numSubsets(); branch++) {
      ClassifierTree child = parent.getSons()[branch];
      int node = size++;
      parents[node] = parentNumber;
      setTest(node, split, branch);
      texts[node] = split.rightSide(branch, header).substring(1);
      if ((Boolean) Fields.read(IS_EMPTY, child)) { // J48 then asks the parent.
        setClasses(node, branches, branch, branches, branch);
      } else {
        shares[node] = branches.perBag(branch) / branches.total();
        setClasses(node, branches, branch, new Distribution(countsOf(child.getLocalModel())), 0);
      }
      addChildren(child, node);
    }
  }

  private static Distribution countsOf(ClassifierSplitModel split) {
    return split instanceof DistilledSplit ? ((DistilledSplit) split).counts : split.distribution();
  }

  /** The counts are those that J48 prints, and the probabilities those that it predicts with. */
  private void setClasses(
      int node, Distribution printed, int printedBag, Distribution used, int usedBag) {
    for (int label = 0; label < header.numClasses(); label++) {
      int cell = node * header.numClasses() + label;
      counts[cell] = printed.perClassPerBag(printedBag, label);
      probabilities[cell] =
          isSmoothed ? used.laplaceProb(label, usedBag) : used.prob(label, usedBag);
    }
  }

  private void setTest(int node, ClassifierSplitModel split, int branch) {
    boolean isLast = branch == split.numSubsets() - 1;
    if (split instanceof IntervalSplit) {
      IntervalSplit intervals = (IntervalSplit) split;
      attributes[node] = intervals.attIndex();
      Attribute date = intervals.date() != null ? intervals.date() : zoned(intervals.attIndex());
      values[node] = isLast ? Double.POSITIVE_INFINITY : inUtc(intervals.threshold(branch), date);
      return;
    }
    if (split instanceof DistilledSplit) {
      DistilledSplit distilled = (DistilledSplit) split;
      attributes[node] = distilled.index;
      values[node] = isLast ? Double.POSITIVE_INFINITY : distilled.threshold;
      labelSets[node] = distilled.labelsOf(branch);
      takeMissing[node] = distilled.missingBranch == branch;
      return;
    }
    boolean isBinary = split instanceof BinC45Split;
    int index = isBinary ? ((BinC45Split) split).attIndex() : ((C45Split) split).attIndex();
    double point = isBinary ? ((BinC45Split) split).splitPoint() : ((C45Split) split).splitPoint();
    attributes[node] = index;
    if (header.attribute(index).isNominal()) {
      values[node] = isBinary ? point : branch;
      areOthers[node] = isBinary && isLast;
    } else {
      values[node] = isLast ? Double.POSITIVE_INFINITY : inUtc(point, zoned(index));
    }
  }

  private Attribute zoned(int index) {
    boolean isDate = header.attribute(index).isDate();
    return isDate && zones != null ? zones.attribute(header.attribute(index).name()) : null;
  }

  private static double inUtc(double threshold, Attribute date) {
    return date == null ? threshold : Dates.inUtc(threshold, date);
  }
}
