package weka.classifiers.trees.criterion;

import java.util.Arrays;
import weka.core.ContingencyTables;

/** What a branch between two positions of a column costs: its weight times its entropy, in nats. */
final class BranchCosts {
  private static final double[] N_LOG_N = new double[1 << 14];

  static {
    Arrays.setAll(N_LOG_N, ContingencyTables::lnFunc);
  }

  /** By class and position. The last row is for all classes together. */
  private final double[][] weightBelow;

  /** The same as small whole numbers, which are quicker to look up. Null if they are not. */
  private final int[][] countBelow;

  private final double[] costs;

  BranchCosts(NodeColumn column, int[] positions) {
    int all = column.numClasses;
    weightBelow = new double[all + 1][positions.length];
    for (int at = 1; at < positions.length; at++) {
      double[] segment = column.classWeights(positions[at - 1], positions[at]);
      for (int label = 0; label < all; label++) {
        weightBelow[label][at] = weightBelow[label][at - 1] + segment[label];
        weightBelow[all][at] += weightBelow[label][at];
      }
    }
    countBelow = asCounts(weightBelow);
    costs = new double[positions.length];
  }

  private static int[][] asCounts(double[][] weights) {
    int[][] counts = new int[weights.length][weights[0].length];
    for (int row = 0; row < counts.length; row++) {
      for (int at = 0; at < counts[row].length; at++) {
        counts[row][at] = (int) weights[row][at];
        if (counts[row][at] != weights[row][at] || counts[row][at] >= N_LOG_N.length) {
          return null;
        }
      }
    }
    return counts;
  }

  /**
   * Returns the costs of the branches from each of the first positions to this end. The next call
   * overwrites the result.
   */
  double[] endingAt(int end, int numStarts) {
    Arrays.fill(costs, 0, numStarts, 0);
    int all = weightBelow.length - 1;
    for (int row = 0; row <= all; row++) {
      double sign = row == all ? 1 : -1;
      if (countBelow != null) {
        addCounts(sign, countBelow[row], end, numStarts);
      } else {
        addWeights(sign, weightBelow[row], end, numStarts);
      }
    }
    return costs;
  }

  private void addCounts(double sign, int[] below, int end, int numStarts) {
    for (int start = 0; start < numStarts; start++) {
      // The mask changes nothing, and spares Java the check of the index.
      costs[start] += sign * N_LOG_N[(below[end] - below[start]) & (N_LOG_N.length - 1)];
    }
  }

  private void addWeights(double sign, double[] below, int end, int numStarts) {
    for (int start = 0; start < numStarts; start++) {
      costs[start] += sign * ContingencyTables.lnFunc(below[end] - below[start]);
    }
  }
}
