package weka.classifiers.trees.distilled;

import java.util.stream.IntStream;
import lpdisc.Units;
import weka.core.Instances;
import weka.core.Utils;

/** Gives every question a round cut, and a side for the values that none of its rows has. */
final class LastForm {
  private final Examples examples;
  private final Instances header;

  /** The loss that a rounder cut may add. */
  private final double tolerance;

  LastForm(Examples examples, Instances header, double tolerance) {
    this.examples = examples;
    this.header = header;
    this.tolerance = tolerance;
  }

  /** A few rows may change sides, so the result must be recounted. */
  Node of(Node node, int[] rows) {
    if (node.isLeaf()) {
      return node;
    }
    Column column = node.question.column;
    boolean[] isSeen = new boolean[column.numLevels + 1];
    for (int row : rows) {
      isSeen[column.levels[row]] = true;
    }
    int[] seen = IntStream.range(0, column.numLevels).filter(level -> isSeen[level]).toArray();
    boolean takesMissing = takes(node, column.numLevels, isSeen);

    Question question;
    if (column.isNominal()) {
      boolean[] groups = new boolean[column.numLevels];
      for (int group = 0; group < groups.length; group++) {
        groups[group] = takes(node, group, isSeen);
      }
      question = Question.among(column, groups, takesMissing);
    } else if (seen.length == 0 || node.question.highest >= seen[seen.length - 1]) {
      question = Question.isKnown(column);
    } else if (node.question.highest < seen[0]) {
      return of(new Node(Question.isKnown(column), node.right, node.left), rows);
    } else {
      double cut = roundCut(node, rows, seen[0], seen[seen.length - 1]);
      question = Question.upToCut(column, cut, takesMissing);
    }
    int[][] sides = question.sides(rows);
    return new Node(question, of(node.left, sides[0]), of(node.right, sides[1]));
  }

  /** A level that none of the node's rows has goes with most of them. */
  private static boolean takes(Node node, int level, boolean[] isSeen) {
    if (isSeen[level]) {
      return node.question.takesLevel(level);
    }
    return Utils.sum(node.left.weights) >= Utils.sum(node.right.weights);
  }

  private double roundCut(Node node, int[] rows, int lowestSeen, int highestSeen) {
    Column column = node.question.column;
    double[] savings = new Refit(examples, node, rows).savingsByLevel(column);
    for (int level = 1; level < savings.length; level++) {
      savings[level] += savings[level - 1];
    }
    double enough = savings[node.question.highest] - tolerance;
    int low = node.question.highest;
    while (low > lowestSeen && savings[low - 1] >= enough) {
      low--;
    }
    int high = node.question.highest + 1;
    while (high < highestSeen && savings[high] >= enough) {
      high++;
    }
    boolean isTime = Units.isTime(header.attribute(column.index));
    return Rounding.roundest(column.numbers[low], column.numbers[high], isTime);
  }
}
