package weka.classifiers.trees.distilled;

/** What a tree pays for its size, in errors. */
final class Price {
  final double ofLeaf;
  private final double allWeight;

  Price(double ofLeaf, double allWeight) {
    this.ofLeaf = ofLeaf;
    this.allWeight = allWeight;
  }

  Price times(double factor) {
    return new Price(ofLeaf * factor, allWeight);
  }

  /** One more question for every row costs as much as a leaf, so that rules stay short. */
  double costOf(Node node) {
    return node.loss + ofLeaf * (node.numLeaves + node.questionsAsked / allWeight);
  }

  boolean prefers(Node rival, Node holder) {
    return costOf(rival) < costOf(holder) - Search.TIE;
  }

  /** The subtree if it earns its price, and otherwise a leaf in its place. */
  Node pruned(Node subtree) {
    Node leaf = new Node(subtree.weights);
    return prefers(subtree, leaf) ? subtree : leaf;
  }
}
