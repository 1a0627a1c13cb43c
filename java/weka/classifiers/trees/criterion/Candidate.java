package weka.classifiers.trees.criterion;

import java.util.function.Consumer;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.core.Attribute;
import weka.core.Instances;

/** The split that one attribute offers at a node. Weka's split classes share no such interface. */
final class Candidate {
  final Attribute attribute;
  final ClassifierSplitModel split;

  /** CAMI as C4.5 adjusts it: scaled by the share of known values, less any MDL term. */
  final double gain;

  /** Moves each threshold down to a value that occurs in the given rows. */
  final Consumer<Instances> snapToValues;

  Candidate(
      Attribute attribute,
      ClassifierSplitModel split,
      double gain,
      Consumer<Instances> snapToValues) {
    this.attribute = attribute;
    this.split = split;
    this.gain = gain;
    this.snapToValues = snapToValues;
  }
}
