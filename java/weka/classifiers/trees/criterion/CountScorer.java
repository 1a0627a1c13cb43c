package weka.classifiers.trees.criterion;

/** A criterion that needs only the class weights of each branch. Python may supply one. */
public interface CountScorer {
  /**
   * Returns a score for each candidate, of which the highest wins. {@code counts} is in row-major
   * order, by candidate, branch and class. No branch is empty.
   */
  double[] scores(double[] counts, int numBranches, int numClasses);
}
