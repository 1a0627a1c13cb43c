package weka.classifiers.trees.distilled;

import java.util.ArrayList;
import java.util.List;
import weka.core.Utils;

/** A subtree that is being considered. It never changes, so rival trees can share it. */
final class Node {
  /** The errors that a nat of surprise counts for. It keeps splits that only change a risk. */
  private static final double ERRORS_PER_NAT = 0.03;

  private static final double LEAST_PROBABILITY = 1e-3;
  private static final double MOST_SURPRISE = -Math.log(LEAST_PROBABILITY);

  /** Null at a leaf, like the two children. */
  final Question question;

  final Node left;
  final Node right;

  /** The weight of each class among its rows. */
  final double[] weights;

  /** At a leaf, what one row of each class loses there. */
  final double[] losses;

  /** The loss of all its rows. */
  final double loss;

  final int numLeaves;

  /** Over all its rows, by their weight. */
  final double questionsAsked;

  /** A leaf. A row loses 1 for a wrong class, and a little for a low probability of its own. */
  Node(double[] weights) {
    question = null;
    left = null;
    right = null;
    this.weights = weights;
    numLeaves = 1;
    questionsAsked = 0;
    losses = new double[weights.length];
    int predicted = Utils.maxIndex(weights);
    double total = Utils.sum(weights);
    double sum = 0;
    for (int label = 0; label < weights.length; label++) {
      double probability = weights[label] / total;
      double surprise = probability > LEAST_PROBABILITY ? -Math.log(probability) : MOST_SURPRISE;
      losses[label] = (label == predicted ? 0 : 1) + ERRORS_PER_NAT * surprise;
      sum += weights[label] * losses[label];
    }
    loss = sum;
  }

  Node(Question question, Node left, Node right) {
    this.question = question;
    this.left = left;
    this.right = right;
    weights = left.weights.clone();
    for (int label = 0; label < weights.length; label++) {
      weights[label] += right.weights[label];
    }
    losses = null;
    loss = left.loss + right.loss;
    numLeaves = left.numLeaves + right.numLeaves;
    questionsAsked = Utils.sum(weights) + left.questionsAsked + right.questionsAsked;
  }

  boolean isLeaf() {
    return question == null;
  }

  /** Those of its children, of their children, and so on for so many levels. */
  List<Question> questionsBelow(int levels) {
    List<Question> questions = new ArrayList<>();
    for (Node child : List.of(left, right)) {
      if (levels > 0 && !child.isLeaf()) {
        questions.add(child.question);
        questions.addAll(child.questionsBelow(levels - 1));
      }
    }
    return questions;
  }

  Node leafOf(int row) {
    Node node = this;
    while (!node.isLeaf()) {
      node = node.question.takes(row) ? node.left : node.right;
    }
    return node;
  }
}
