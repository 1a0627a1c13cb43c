package weka.classifiers.trees.criterion;

import java.util.Arrays;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Utils;

/** The class weights of candidates with one number of branches, as a CountScorer takes them. */
final class CountBatch {
  private final Distribution node;
  private final int numBranches;
  private double[] cells = new double[256];
  private int length;

  CountBatch(Distribution node, int numBranches) {
    this.node = node;
    this.numBranches = numBranches;
  }

  /** Returns the weights of the branches that have rows. */
  static double[][] filledBranches(Distribution known) {
    return Arrays.stream(known.matrix())
        .filter(branch -> Utils.sum(branch) > 0)
        .toArray(double[][]::new);
  }

  /**
   * Adds a candidate, from the rows whose value is known. The others are shared among the branches
   * by their size, as J48 would send them down, so every candidate adds up to the node.
   */
  void add(double[][] known) {
    int numClasses = node.numClasses();
    int needed = length + numBranches * numClasses;
    if (needed > cells.length) {
      cells = Arrays.copyOf(cells, 2 * needed);
    }
    double[] knownByClass = CountRules.classTotals(known);
    double knownWeight = Utils.sum(knownByClass);
    boolean hasMissing = Utils.gr(node.total(), knownWeight);
    for (double[] branch : known) {
      double share = hasMissing ? Utils.sum(branch) / knownWeight : 0;
      for (int label = 0; label < numClasses; label++) {
        double missing = Math.max(0, node.perClass(label) - knownByClass[label]);
        cells[length++] = branch[label] + share * missing;
      }
    }
  }

  int numCells() {
    return length;
  }

  double[] scores(CountScorer scorer) {
    return scorer.scores(Arrays.copyOf(cells, length), numBranches, node.numClasses());
  }
}
