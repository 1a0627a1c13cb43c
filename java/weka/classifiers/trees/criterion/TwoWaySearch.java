package weka.classifiers.trees.criterion;

import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.InfoGainSplitCrit;
import weka.core.Utils;

/**
 * The threshold that J48 would pick, found from a column's counts. J48's own search sorts the rows
 * at every node, and takes values within 1e-5 of each other for equal.
 */
final class TwoWaySearch {
  private static final InfoGainSplitCrit GAIN = new InfoGainSplitCrit();

  private TwoWaySearch() {}

  /**
   * Returns the best split in two. Null if no cut gains anything. {@code weight} is that of the
   * node, with missing values.
   */
  static Candidate candidate(NodeColumn column, double weight, SplitOptions options) {
    if (column.allowedCuts.length == 0) {
      return null;
    }
    Sides sides = new Sides(column.classWeights(0, column.last));
    double entropy = GAIN.oldEnt(sides);
    double bestGain = 0;
    int bestCut = 0;
    int entry = 0;
    for (int cut : column.allowedCuts) {
      for (; entry < column.entriesBelow(cut); entry++) {
        sides.moveBelow(column.entries.classes[entry], column.entries.weights[entry]);
      }
      double gain = GAIN.splitCritValue(sides, weight, entropy);
      if (Utils.gr(gain, bestGain)) {
        bestGain = gain;
        bestCut = cut;
      }
    }
    double netGain = bestGain - column.costPerCut(weight, options);
    if (Utils.smOrEq(netGain, 0)) {
      return null;
    }
    return new Candidate(column.attribute, column.splitAt(bestCut), netGain);
  }

  /** The class weights below a cut and above it. At first all are above. */
  private static final class Sides extends Distribution {
    private static final long serialVersionUID = 1L;

    Sides(double[] classWeights) {
      super(new double[][] {new double[classWeights.length], classWeights});
    }

    void moveBelow(int label, double weight) {
      m_perClassPerBag[0][label] += weight;
      m_perClassPerBag[1][label] -= weight;
      m_perBag[0] += weight;
      m_perBag[1] -= weight;
    }
  }
}
