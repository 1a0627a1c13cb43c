package weka.classifiers.trees.distilled;

import weka.classifiers.trees.j48.ClassifierTree;

/** A node of a distilled tree in a model of format 4. Internal. */
public final class DistilledTree extends ClassifierTree {
  private static final long serialVersionUID = 1L;

  private DistilledTree() {
    super(null);
  }
}
