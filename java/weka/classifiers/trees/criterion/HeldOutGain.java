package weka.classifiers.trees.criterion;

import weka.classifiers.trees.j48.Distribution;
import weka.core.Utils;

/** Finds the splits on labels whose gain comes from knowing their few rows by heart. */
final class HeldOutGain {
  private static final double LEAST_SHARE_OF_GAIN = 1.0 / 3;

  /** Each branch starts with so many rows, in the class shares of the node. */
  private static final double PRIOR_ROWS = 2;

  private HeldOutGain() {}

  /** Whether enough of the gain holds on unseen rows. {@code weight} is that of the node. */
  static boolean holds(Candidate candidate, double weight) {
    Distribution branches = candidate.split.distribution();
    if (!candidate.attribute.isNominal() || branches.actualNumBags() <= 2) {
      return true;
    }
    return bitsSaved(branches) / weight >= LEAST_SHARE_OF_GAIN * candidate.gain;
  }

  /** The bits that the split saves if each row's class is predicted by the rest of its branch. */
  private static double bitsSaved(Distribution branches) {
    double saved = 0;
    for (int branch = 0; branch < branches.numBags(); branch++) {
      for (int label = 0; label < branches.numClasses(); label++) {
        double rows = branches.perClassPerBag(branch, label);
        if (rows > 0) {
          double heldOut = Math.min(rows, 1);
          double atNode = branches.prob(label);
          double others = branches.perBag(branch) - heldOut;
          double inBranch = (rows - heldOut + PRIOR_ROWS * atNode) / (others + PRIOR_ROWS);
          saved += rows * Utils.log2(inBranch / atNode);
        }
      }
    }
    return saved;
  }
}
