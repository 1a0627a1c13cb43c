package weka.classifiers.trees.distilled;

import weka.classifiers.trees.criterion.Criterion;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** What the search found, as J48's own kind of tree, which holds no row. Internal. */
public final class DistilledTree extends ClassifierTree {
  private static final long serialVersionUID = 1L;

  /** A rounder cut may cost this share of a leaf's price. */
  private static final double ROUNDING_SHARE = 0.05;

  /** Each leaf gets so many rows in the shares of all rows, so that no class is impossible. */
  private static final double SMOOTHING_ROWS = 0.05;

  /** {@code realRows} give the counts that it prints. */
  public static DistilledTree of(
      Examples examples, Instances realRows, Criterion criterion, double leafPrice, int maxLeaves)
      throws Exception {
    int[] all = examples.allRows();
    Instances header = new Instances(realRows, 0);
    Price price = new Price(leafPrice, Utils.sum(examples.leaf(all).weights));
    Search search = new Search(examples, criterion, price, true);
    Node root = search.withoutWhims(search.settled(search.grown(all)), all);
    root = new LeafLimit(examples, criterion, price, maxLeaves).within(root);
    root = new LastForm(examples, header, leafPrice * ROUNDING_SHARE).of(root, all);
    root = search.recounted(root, all);

    Distribution classes = new Distribution(realRows);
    if (root.isLeaf()) {
      return new DistilledTree(header, classes);
    }
    Reach[] reaches = new Reach[header.numAttributes()];
    for (int index = 0; index < reaches.length; index++) {
      reaches[index] = Reach.all(header.attribute(index));
    }
    return new DistilledTree(header, root, realRows.toArray(new Instance[0]), classes, reaches);
  }

  private DistilledTree(Instances header, Distribution classes) {
    super(null);
    m_train = header;
    m_isLeaf = true;
    m_localModel = new NoSplit(classes);
  }

  private DistilledTree(
      Instances header, Node node, Instance[] rows, Distribution classes, Reach[] reaches)
      throws Exception {
    super(null);
    m_train = header;
    DistilledSplit split = node.question.asSplit();
    m_localModel = split;
    m_sons = new ClassifierTree[2];

    Reach reach = reaches[split.index];
    Distribution counts = new Distribution(2, header.numClasses());
    String[] texts = new String[2];
    int[] predicted = new int[2];
    for (int branch = 0; branch < 2; branch++) {
      Node child = branch == 0 ? node.left : node.right;
      Instance[] taken = split.rowsOf(branch, rows);
      for (Instance row : taken) {
        counts.add(branch, row);
      }
      double[] weights = smoothed(child.weights, classes);
      texts[branch] = reach.text(split, branch);
      predicted[branch] = Utils.maxIndex(weights);
      if (child.isLeaf()) {
        m_sons[branch] = new DistilledTree(header, new Distribution(new double[][] {weights}));
      } else {
        reaches[split.index] = reach.through(split, branch);
        m_sons[branch] = new DistilledTree(header, child, taken, classes, reaches);
      }
    }
    reaches[split.index] = reach;
    split.describe(counts, texts, predicted);
  }

  private static double[] smoothed(double[] weights, Distribution classes) {
    double[] sums = weights.clone();
    for (int label = 0; label < sums.length; label++) {
      sums[label] += SMOOTHING_ROWS * classes.prob(label);
    }
    return sums;
  }
}
