package weka.classifiers.trees.distilled;

import java.util.stream.IntStream;

/** Finds the question that best feeds the two subtrees that a node already has. */
final class Refit {
  private final int[] rows;

  /** What each of the rows saves by going left. */
  private final double[] savings;

  private Question best;
  private double bestSaving;

  Refit(Examples examples, Node node, int[] rows) {
    this.rows = rows;
    savings = new double[rows.length];
    best = node.question;
    for (int at = 0; at < rows.length; at++) {
      savings[at] = examples.loss(rows[at], node.right) - examples.loss(rows[at], node.left);
      bestSaving += best.takes(rows[at]) ? savings[at] : 0;
    }
  }

  /** The best of the LP's cuts picks the column, and may then move to any other place in it. */
  Question bestOf(Column[] columns) {
    for (Column column : columns) {
      double[] byBin = new double[column.binEnds.length + 1];
      for (int at = 0; at < rows.length; at++) {
        byBin[column.bins[rows[at]]] += savings[at];
      }
      if (column.isNominal()) {
        tryGroups(column, byBin);
      } else {
        tryCuts(column, byBin, column.binEnds);
      }
    }
    Column column = best.column;
    if (!column.isNominal()) {
      tryCuts(column, savingsByLevel(column), IntStream.range(0, column.numLevels).toArray());
    }
    return best;
  }

  /** The last entry is for missing values. */
  double[] savingsByLevel(Column column) {
    double[] sums = new double[column.numLevels + 1];
    for (int at = 0; at < rows.length; at++) {
      sums[column.levels[rows[at]]] += savings[at];
    }
    return sums;
  }

  private void tryCuts(Column column, double[] sums, int[] ends) {
    double missing = sums[ends.length];
    double saving = Math.max(0, missing);
    for (int bin = 0; bin < ends.length; bin++) {
      saving += sums[bin];
      if (saving > bestSaving + Search.TIE) {
        bestSaving = saving;
        best = Question.upTo(column, ends[bin], missing > 0);
      }
    }
  }

  private void tryGroups(Column column, double[] sums) {
    double missing = sums[column.numLevels];
    double saving = Math.max(0, missing);
    boolean[] groups = new boolean[column.numLevels];
    for (int group = 0; group < groups.length; group++) {
      groups[group] = sums[group] > 0;
      saving += Math.max(0, sums[group]);
    }
    if (saving > bestSaving + Search.TIE) {
      bestSaving = saving;
      best = Question.among(column, groups, missing > 0);
    }
  }
}
