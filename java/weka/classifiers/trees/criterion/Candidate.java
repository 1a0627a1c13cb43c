package weka.classifiers.trees.criterion;

import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.core.Attribute;

/** The split that one attribute offers at a node. Weka's split classes share no such interface. */
final class Candidate {
  final Attribute attribute;
  final ClassifierSplitModel split;

  /** CAMI as C4.5 adjusts it: scaled by the share of known values, less any MDL term. */
  final double gain;

  /** What the tree's CountScorer gave it. It is NaN in a tree that has none. */
  final double countScore;

  Candidate(Attribute attribute, ClassifierSplitModel split, double gain) {
    this(attribute, split, gain, Double.NaN);
  }

  Candidate(Attribute attribute, ClassifierSplitModel split, double gain, double countScore) {
    this.attribute = attribute;
    this.split = split;
    this.gain = gain;
    this.countScore = countScore;
  }
}
