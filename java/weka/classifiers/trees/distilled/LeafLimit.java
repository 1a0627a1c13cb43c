package weka.classifiers.trees.distilled;

import weka.classifiers.trees.criterion.Criterion;

/** Looks for the tree of least cost among those of at most so many leaves. */
final class LeafLimit {
  private static final double PRICE_STEP = 1.6;
  private static final int MOST_REGROWTHS = 3;

  private final Examples examples;
  private final Criterion criterion;
  private final Price price;
  private final int maxLeaves;

  LeafLimit(Examples examples, Criterion criterion, Price price, int maxLeaves) {
    this.examples = examples;
    this.criterion = criterion;
    this.price = price;
    this.maxLeaves = maxLeaves;
  }

  /** A higher price reshapes a tree as it shrinks it, so each size on the way is a fresh start. */
  Node within(Node free) {
    if (free.numLeaves <= maxLeaves) {
      return free;
    }
    Node best = cutAndRegrown(free);
    Node start = free;
    Price raised = price;
    while (start.numLeaves > maxLeaves) {
      raised = raised.times(PRICE_STEP);
      start = new Search(examples, criterion, raised, false).settled(start);
      Node rival = cutAndRegrown(start);
      if (price.prefers(rival, best)) {
        best = rival;
      }
    }
    return best;
  }

  /** Growing and cutting again moves leaves to where they save most. */
  private Node cutAndRegrown(Node start) {
    Search search = new Search(examples, criterion, price, false);
    Node best = search.settled(cut(start));
    for (int round = 0; round < MOST_REGROWTHS; round++) {
      Node rival = cut(search.extended(best, examples.allRows()));
      if (!price.prefers(rival, best)) {
        break;
      }
      best = search.settled(rival);
    }
    return best;
  }

  private Node cut(Node tree) {
    Node best = null;
    for (Node pruned : prunings(tree)) {
      if (best == null || price.prefers(pruned, best)) {
        best = pruned;
      }
    }
    return best;
  }

  /** The pruning of least loss with one leaf, with two, and so on up to the limit. */
  private Node[] prunings(Node node) {
    Node[] best = new Node[Math.min(node.numLeaves, maxLeaves)];
    best[0] = new Node(node.weights);
    if (best.length == 1) {
      return best;
    }
    Node[] rights = prunings(node.right);
    for (Node left : prunings(node.left)) {
      for (Node right : rights) {
        int at = left.numLeaves + right.numLeaves - 1;
        if (at < best.length && (best[at] == null || left.loss + right.loss < best[at].loss)) {
          best[at] = new Node(node.question, left, right);
        }
      }
    }
    return best;
  }
}
