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
  EFFCAMI;

  /** Higher is better. {@code branches} counts the rows of {@code node} whose value is known. */
  public double score(double gain, Distribution branches, Distribution node) {
    switch (this) {
      case GAIN_RATIO:
        return new GainRatioSplitCrit().splitCritValue(branches, node.total(), gain);
      case CAIR:
        return ratio(gain, jointEntropy(branches));
      case EFFCAMI:
        return ratio(gain, Math.min(Utils.log2(branches.actualNumBags()), jointEntropy(node)));
      default:
        // H(S) is the same for every candidate, so the lowest H(S) - gain is the highest gain.
        return gain;
    }
  }

  /** A ratio favours splits that gain almost nothing, so C4.5 demands the average gain first. */
  public boolean needsAverageGain() {
    return this != CAMI && this != CONDITIONAL_ENTROPY;
  }

  /** H(J,S) in bits. For a node, which has one bag, this is H(S). */
  private static double jointEntropy(Distribution table) {
    return ContingencyTables.entropy(
        Arrays.stream(table.matrix()).flatMapToDouble(Arrays::stream).toArray());
  }

  private static double ratio(double gain, double scale) {
    return scale > 0 ? gain / scale : 0;
  }

  public static Criterion named(String name) {
    for (Criterion criterion : values()) {
      if (criterion.toString().equalsIgnoreCase(name)) {
        return criterion;
      }
    }
    throw new IllegalArgumentException("Unknown criterion '" + name + "': use " + names());
  }

  public static String names() {
    return Arrays.stream(values()).map(Criterion::toString).collect(Collectors.joining("|"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
