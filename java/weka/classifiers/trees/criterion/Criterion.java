package weka.classifiers.trees.criterion;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.GainRatioSplitCrit;
import weka.core.ContingencyTables;
import weka.core.Utils;

/** The rules for ranking candidate splits. Saved models hold these names: never rename one. */
public enum Criterion {
  GAIN_RATIO,
  CONDITIONAL_ENTROPY,
  CAMI,
  CAIR,
  EFFCAMI,
  GINI,
  HELLINGER,

  /** A user's function, which only Python can supply. */
  FUNCTION;

  /** Whether it picks the threshold too, from the class weights alone. */
  public boolean isByCounts() {
    return this == GINI || this == HELLINGER || this == FUNCTION;
  }

  /** Returns the scorer of a built-in criterion that is by counts, and otherwise null. */
  public CountScorer scorer() {
    return this == GINI ? CountRules.GINI : this == HELLINGER ? CountRules.HELLINGER : null;
  }

  /** Returns the candidate's score at this node. Higher is better. */
  double score(Candidate candidate, Distribution node) {
    double gain = candidate.gain;
    Distribution branches = candidate.split.distribution();
    switch (this) {
      case GAIN_RATIO:
        return new GainRatioSplitCrit().splitCritValue(branches, node.total(), gain);
      case CAIR:
        return ratio(gain, jointEntropy(branches));
      case EFFCAMI:
        return ratio(gain, Math.min(Utils.log2(branches.actualNumBags()), jointEntropy(node)));
      case GINI:
      case HELLINGER:
        double[][] filled = CountBatch.filledBranches(branches);
        CountBatch alone = new CountBatch(node, filled.length);
        alone.add(filled);
        return alone.scores(scorer())[0];
      case FUNCTION:
        return candidate.countScore;
      default:
        // H(S) is the same for every candidate, so the lowest H(S) - gain is the highest gain.
        return gain;
    }
  }

  /** A ratio favours splits that gain almost nothing, so C4.5 demands the average gain first. */
  boolean needsAverageGain() {
    return this != CAMI && this != CONDITIONAL_ENTROPY;
  }

  /** H(J,S) in bits. For a node, which has one bag, this is H(S). */
  static double jointEntropy(Distribution table) {
    return ContingencyTables.entropy(
        Arrays.stream(table.matrix()).flatMapToDouble(Arrays::stream).toArray());
  }

  private static double ratio(double gain, double scale) {
    return scale > 0 ? gain / scale : 0;
  }

  public static Criterion[] builtIn() {
    return Arrays.copyOf(values(), FUNCTION.ordinal());
  }

  /** Returns the criterion of this name. Python writes a function as in function:gini. */
  public static Criterion named(String name) {
    if (name.startsWith(FUNCTION + ":")) {
      return FUNCTION;
    }
    for (Criterion criterion : builtIn()) {
      if (criterion.toString().equalsIgnoreCase(name)) {
        return criterion;
      }
    }
    throw new IllegalArgumentException("Unknown criterion '" + name + "': use " + names());
  }

  public static String names() {
    return Arrays.stream(builtIn()).map(Criterion::toString).collect(Collectors.joining("|"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
