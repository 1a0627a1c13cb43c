package weka.classifiers.trees.distilled;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Utils;

/** The real rows and then the imagined ones, each with a weight for every class. Internal. */
public final class Examples {
  final Column[] columns;
  private final int numClasses;
  private final int numReal;

  // Most rows have weight in few classes. A row's entries run from its start to the next row's.
  private final int[] starts;
  private final int[] labels;
  private final double[] weights;

  /** By row, the loss that even a leaf of its own would leave. */
  private final double[] leastLosses;

  public Examples(
      Column[] columns, int numClasses, int numReal, int[] starts, int[] labels, double[] weights) {
    this.columns = columns;
    this.numClasses = numClasses;
    this.numReal = numReal;
    this.starts = starts;
    this.labels = labels;
    this.weights = weights;
    leastLosses = new double[starts.length - 1];
    for (int row = 0; row < leastLosses.length; row++) {
      leastLosses[row] = new Node(Arrays.copyOfRange(weights, starts[row], starts[row + 1])).loss;
    }
  }

  Node leaf(int[] rows) {
    double[] sums = new double[numClasses];
    for (int row : rows) {
      add(row, sums);
    }
    return new Node(sums);
  }

  /** By bin and class. */
  double[][] table(Column column, int[] rows) {
    double[][] sums = new double[column.binEnds.length + 1][numClasses];
    for (int row : rows) {
      add(row, sums[column.bins[row]]);
    }
    return sums;
  }

  private void add(int row, double[] sums) {
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
      sums[labels[entry]] += weights[entry];
    }
  }

  double loss(int row, Node tree) {
    double[] losses = tree.leafOf(row).losses;
    double sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
      sum += weights[entry] * losses[labels[entry]];
    }
    return sum;
  }

  /** No tree loses less on these rows. */
  double leastLoss(int[] rows) {
    double sum = 0;
    for (int row : rows) {
      sum += leastLosses[row];
    }
    return sum;
  }

  /** The rows are in order, so any real ones come first. */
  boolean hasRealRow(int[] rows) {
    return rows.length > 0 && rows[0] < numReal;
  }

  /** Whether the tree predicts the true class of all the real ones among these rows. */
  boolean fitsRealRows(Node tree, int[] rows) {
    for (int at = 0; at < rows.length && rows[at] < numReal; at++) {
      if (Utils.maxIndex(tree.leafOf(rows[at]).weights) != labels[starts[rows[at]]]) {
        return false;
      }
    }
    return true;
  }

  /** By bin. */
  int[] realRows(Column column, int[] rows) {
    int[] counts = new int[column.binEnds.length + 1];
    for (int at = 0; at < rows.length && rows[at] < numReal; at++) {
      counts[column.bins[rows[at]]]++;
    }
    return counts;
  }

  int[] allRows() {
    return IntStream.range(0, leastLosses.length).toArray();
  }
}
