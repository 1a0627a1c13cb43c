package weka.classifiers.trees.distilled;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import weka.classifiers.trees.criterion.Criterion;

/** Looks for the tree of least cost: its loss on the examples, plus the price of its size. */
final class Search {
  static final double TIE = 1e-9;

  private static final int MOST_PASSES = 4;
  private static final int LIFTED_LEVELS = 2;

  private final Examples examples;
  private final Criterion criterion;
  private final Price price;

  /** Whether a pass may add leaves. */
  private final boolean mayGrow;

  /** Subtrees that later passes can skip. One whose rows change is made anew. */
  private final Set<Node> beyondImproving = new HashSet<>();

  Search(Examples examples, Criterion criterion, Price price, boolean mayGrow) {
    this.examples = examples;
    this.criterion = criterion;
    this.price = price;
    this.mayGrow = mayGrow;
  }

  /** Splits by the criterion, and keeps the subtrees that earn their price. */
  Node grown(int[] rows) {
    stopIfInterrupted();
    Node leaf = examples.leaf(rows);
    if (leaf.loss - examples.leastLoss(rows) <= price.ofLeaf) {
      return leaf;
    }
    Question question = Offer.best(examples, rows, leaf, criterion);
    if (question == null) {
      return leaf;
    }
    int[][] sides = question.sides(rows);
    return price.pruned(new Node(question, grown(sides[0]), grown(sides[1])));
  }

  /** The same tree, with a subtree grown in the place of each leaf. */
  Node extended(Node node, int[] rows) {
    if (node.isLeaf()) {
      return grown(rows);
    }
    int[][] sides = node.question.sides(rows);
    return new Node(node.question, extended(node.left, sides[0]), extended(node.right, sides[1]));
  }

  /** Passes over the whole tree, until one saves next to nothing. */
  Node settled(Node tree) {
    Node best = tree;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      double before = price.costOf(best);
      best = improved(best, examples.allRows());
      if (before - price.costOf(best) < price.ofLeaf / 10) {
        break;
      }
    }
    return best;
  }

  private Node improved(Node node, int[] rows) {
    stopIfInterrupted();
    if (beyondImproving.contains(node)) {
      return node;
    }
    Node rival = searched(node, rows);
    if (price.prefers(rival, node)) {
      return rival;
    }
    beyondImproving.add(node);
    return node;
  }

  /** Puts the cheapest rival in the node's place, and then improves what is below it. */
  private Node searched(Node node, int[] rows) {
    if (node.isLeaf()) {
      return mayGrow ? grown(rows) : node;
    }
    Node best = node;
    for (Node rival : rivals(node, rows)) {
      boolean isAllowed = mayGrow || rival.numLeaves <= node.numLeaves;
      if (isAllowed && price.prefers(rival, best)) {
        best = rival;
      }
    }
    if (best.isLeaf()) {
      return best;
    }
    int[][] sides = best.question.sides(rows);
    Node left = improved(best.left, sides[0]);
    Node right = improved(best.right, sides[1]);
    return price.pruned(new Node(best.question, left, right));
  }

  /** Either child alone, the same children under another question, or a lower question first. */
  private List<Node> rivals(Node node, int[] rows) {
    List<Node> rivals = childrenAlone(node, rows);
    Question refitted = new Refit(examples, node, rows).bestOf(examples.columns);
    if (refitted != node.question) {
      rivals.add(recounted(new Node(refitted, node.left, node.right), rows));
    }
    for (Question lower : node.questionsBelow(LIFTED_LEVELS)) {
      int[][] sides = lower.sides(rows);
      if (examples.hasRealRow(sides[0]) && examples.hasRealRow(sides[1])) {
        rivals.add(new Node(lower, slimmest(node, sides[0]), slimmest(node, sides[1])));
      }
    }
    return rivals;
  }

  /** For a part of a subtree's rows, its first question may have become useless. */
  private Node slimmest(Node node, int[] rows) {
    Node best = recounted(node, rows);
    for (Node rival : childrenAlone(node, rows)) {
      if (price.prefers(rival, best)) {
        best = rival;
      }
    }
    return best;
  }

  /** Each child that has a chance of serving all the rows more cheaply than the node does. */
  private List<Node> childrenAlone(Node node, int[] rows) {
    List<Node> alone = new ArrayList<>();
    for (Node child : List.of(node.left, node.right)) {
      Node other = child == node.left ? node.right : node.left;
      // Recounting wins some of the loss back, so twice the saving in price is allowed.
      double allowance = 2 * price.ofLeaf * (other.numLeaves + 1);
      for (int at = 0; at < rows.length && allowance >= 0; at++) {
        if (node.question.takes(rows[at]) != (child == node.left)) {
          allowance -= examples.loss(rows[at], child) - examples.loss(rows[at], other);
        }
      }
      if (allowance >= 0) {
        alone.add(recounted(child, rows));
      }
    }
    return alone;
  }

  /** Drops a question if the real rows fit perfectly without it. It is then the teacher's whim. */
  Node withoutWhims(Node node, int[] rows) {
    if (node.isLeaf()) {
      return node;
    }
    int[][] sides = node.question.sides(rows);
    Node left = withoutWhims(node.left, sides[0]);
    Node right = withoutWhims(node.right, sides[1]);
    for (Node child : List.of(left, right)) {
      if (examples.fitsRealRows(child, rows)) {
        Node alone = recounted(child, rows);
        if (examples.fitsRealRows(alone, rows)) {
          return alone;
        }
      }
    }
    return new Node(node.question, left, right);
  }

  /** The subtree for other rows than its own, without the branches that no real row takes. */
  Node recounted(Node node, int[] rows) {
    if (node.isLeaf()) {
      return examples.leaf(rows);
    }
    int[][] sides = node.question.sides(rows);
    if (!examples.hasRealRow(sides[0])) {
      return recounted(node.right, rows);
    }
    if (!examples.hasRealRow(sides[1])) {
      return recounted(node.left, rows);
    }
    Node left = recounted(node.left, sides[0]);
    Node right = recounted(node.right, sides[1]);
    return price.pruned(new Node(node.question, left, right));
  }

  private static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }
}
