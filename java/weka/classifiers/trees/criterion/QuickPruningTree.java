package weka.classifiers.trees.criterion;

import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.ModelSelection;
import weka.core.Instance;
import weka.core.Instances;

/**
 * J48's tree, with the same pruning. To judge a raised subtree, J48 copies the rows at each of its
 * nodes. This one walks each row to its leaf instead.
 */
public final class QuickPruningTree extends C45PruneableClassifierTree {
  private static final long serialVersionUID = 1L;

  /** At a leaf, the rows that have arrived so far. Null at all other times. */
  private transient Distribution arrived;

  public QuickPruningTree(
      ModelSelection selection,
      boolean prunes,
      float confidence,
      boolean raises,
      boolean forgetsRows,
      boolean collapses)
      throws Exception {
    super(selection, prunes, confidence, raises, forgetsRows, collapses);
  }

  @Override
  protected QuickPruningTree getNewTree(Instances rows) throws Exception {
    QuickPruningTree child =
        new QuickPruningTree(
            m_toSelectModel, m_pruneTheTree, m_CF, m_subtreeRaising, m_cleanup, m_collapseTheTree);
    child.buildTree(rows, m_subtreeRaising || !m_cleanup);
    return child;
  }

  @Override
  protected double getEstimatedErrorsForBranch(Instances rows) throws Exception {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
    for (Instance row : rows) {
      QuickPruningTree leaf = leafOf(row);
      if (leaf == null) {
        // How a missing value is shared out depends on all the other rows, so J48 does this node.
        takeErrors();
        return super.getEstimatedErrorsForBranch(rows);
      }
      if (leaf.arrived == null) {
        leaf.arrived = new Distribution(1, rows.numClasses());
      }
      leaf.arrived.add(0, row);
    }
    return takeErrors();
  }

  /** Returns the row's leaf, or null if a value on the way is missing. */
  private QuickPruningTree leafOf(Instance row) throws Exception {
    QuickPruningTree node = this;
    while (node != null && !node.m_isLeaf) {
      int branch = node.m_localModel.whichSubset(row);
      node = branch < 0 ? null : (QuickPruningTree) node.m_sons[branch];
    }
    return node;
  }

  /** The estimated errors of the rows that have arrived, which the leaves then forget. */
  private double takeErrors() {
    double errors = arrived == null ? 0 : getEstimatedErrorsForDistribution(arrived);
    arrived = null;
    for (int branch = 0; !m_isLeaf && branch < m_sons.length; branch++) {
      errors += ((QuickPruningTree) m_sons[branch]).takeErrors();
    }
    return errors;
  }
}
