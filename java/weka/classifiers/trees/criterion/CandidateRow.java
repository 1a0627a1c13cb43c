package weka.classifiers.trees.criterion;

import java.util.stream.IntStream;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Instances;

/** One attribute's best split at a node, as Python shows it. Internal. */
public final class CandidateRow {
  public final String attribute;

  /** What J48 would print for each branch, after the attribute's name. */
  public final String[] branches;

  /** Whether the tree's criterion could take it. */
  public final boolean isEligible;

  private final Candidate candidate;
  private final Distribution node;

  CandidateRow(Candidate candidate, boolean isEligible, Distribution node, Instances header) {
    this.candidate = candidate;
    this.isEligible = isEligible;
    this.node = node;
    attribute = candidate.attribute.name();
    branches =
        IntStream.range(0, candidate.split.numSubsets())
            .mapToObj(branch -> candidate.split.rightSide(branch, header).strip())
            .toArray(String[]::new);
  }

  /** Returns its score under this criterion. Conditional entropy alone is best where it is low. */
  public double score(String name) {
    Criterion criterion = Criterion.named(name);
    double score = criterion.score(candidate, node);
    boolean isWhatRemains = criterion == Criterion.CONDITIONAL_ENTROPY;
    return isWhatRemains ? Criterion.jointEntropy(node) - score : score;
  }
}
