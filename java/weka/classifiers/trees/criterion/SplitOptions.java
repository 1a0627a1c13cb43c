package weka.classifiers.trees.criterion;

/** What the choice of a split needs to know of the tree's options. */
public interface SplitOptions {
  int getMinNumObj();

  int getMaxBranches();

  boolean getBinarySplits();

  boolean getUseMDLcorrection();

  boolean getDoNotMakeSplitPointActualValue();
}
