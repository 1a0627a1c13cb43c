package weka.classifiers.trees.distilled;

import java.util.Arrays;

/** What a node asks of one column while the tree is searched for. Yes leads to the left. */
final class Question {
  final Column column;

  /** For numbers, the highest rank that goes left. */
  final int highest;

  /** The same as a number, once it has been rounded. */
  private final double cut;

  /** For labels, whether each group goes left. */
  private final boolean[] groups;

  private final boolean takesMissing;

  private Question(Column column, int highest, double cut, boolean[] groups, boolean takesMissing) {
    this.column = column;
    this.highest = highest;
    this.cut = cut;
    this.groups = groups;
    this.takesMissing = takesMissing;
  }

  static Question upTo(Column column, int highest, boolean takesMissing) {
    return new Question(column, highest, Double.NaN, null, takesMissing);
  }

  static Question upToCut(Column column, double cut, boolean takesMissing) {
    int place = Arrays.binarySearch(column.numbers, cut);
    int highest = place >= 0 ? place : -place - 2;
    double clear = Math.max(cut, column.highestSpellings[highest]);
    return new Question(column, highest, clear, null, takesMissing);
  }

  static Question isKnown(Column column) {
    return upToCut(column, Double.POSITIVE_INFINITY, false);
  }

  static Question among(Column column, boolean[] groups, boolean takesMissing) {
    return new Question(column, 0, Double.NaN, groups, takesMissing);
  }

  /** The same question, of the user's own values. */
  DistilledSplit asSplit() {
    int missingBranch = -1;
    if (column.hasMissing) {
      missingBranch = takesMissing ? 0 : 1;
    }
    if (groups == null) {
      return new DistilledSplit(column.index, cut, null, missingBranch);
    }
    boolean[] labels = new boolean[column.groups.length];
    for (int label = 0; label < labels.length; label++) {
      labels[label] = groups[column.groups[label]];
    }
    return new DistilledSplit(column.index, cut, labels, missingBranch);
  }

  boolean takesLevel(int level) {
    if (level == column.numLevels) {
      return takesMissing;
    }
    return groups == null ? level <= highest : groups[level];
  }

  boolean takes(int row) {
    return takesLevel(column.levels[row]);
  }

  /** The rows that go left and those that go right, each in their old order. */
  int[][] sides(int[] rows) {
    int[] left = new int[rows.length];
    int[] right = new int[rows.length];
    int numLeft = 0;
    int numRight = 0;
    for (int row : rows) {
      // Writing to both sides spares the processor a guess for each row.
      int toLeft = takes(row) ? 1 : 0;
      left[numLeft] = row;
      right[numRight] = row;
      numLeft += toLeft;
      numRight += 1 - toLeft;
    }
    return new int[][] {Arrays.copyOf(left, numLeft), Arrays.copyOf(right, numRight)};
  }
}
