package weka.classifiers.trees.criterion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;

/** Chooses among the splits that the attributes offer at a node. */
final class Ranking {
  private static final double AVERAGE_GAIN_SLACK = 1e-3;
  private static final double MANY_VALUES_SHARE = 0.3;
  private static final double TIE_SHARE = 1e-9;

  private final Criterion criterion;
  private final int numTrainingRows;
  private final boolean allHaveManyValues;

  Ranking(Criterion criterion, Instances trainingSet) {
    this.criterion = criterion;
    numTrainingRows = trainingSet.numInstances();
    allHaveManyValues =
        Collections.list(trainingSet.enumerateAttributes()).stream().allMatch(this::hasManyValues);
  }

  /** Whether one score of counts is higher than another. It may have any sign and any unit. */
  static boolean beats(double score, double other) {
    return score > (Double.isInfinite(other) ? other : other + TIE_SHARE * Math.abs(other));
  }

  /** Returns the first eligible candidate with the highest score, or null if there is none. */
  Candidate best(List<Candidate> offered, Distribution node) {
    Candidate best = null;
    for (Candidate candidate : eligible(offered, node)) {
      if (best == null || isBetter(candidate, best, node)) {
        best = candidate;
      }
    }
    return best;
  }

  private boolean isBetter(Candidate candidate, Candidate other, Distribution node) {
    return criterion.isByCounts()
        ? beats(candidate.countScore, other.countScore)
        : Utils.gr(criterion.score(candidate, node), criterion.score(other, node));
  }

  /** Returns the candidates that the criterion does not pass over. */
  List<Candidate> eligible(List<Candidate> offered, Distribution node) {
    if (criterion.isByCounts()) {
      return offered;
    }
    List<Candidate> candidates = new ArrayList<>(offered);
    if (criterion != Criterion.GAIN_RATIO) { // That tree must stay J48's own.
      candidates.removeIf(candidate -> !HeldOutGain.holds(candidate, node.total()));
    }
    // A gain that does not hold must not raise the average for the others.
    double leastGain =
        criterion.needsAverageGain() ? Math.min(leastGain(offered), leastGain(candidates)) : 0;
    candidates.removeIf(each -> each.gain < leastGain || !Utils.gr(criterion.score(each, node), 0));
    return candidates;
  }

  /**
   * Returns the gain that a candidate needs, which is about the average. As in J48, attributes with
   * many labels stay out of the average: their gain is inflated.
   */
  private double leastGain(List<Candidate> candidates) {
    OptionalDouble average =
        candidates.stream()
            .filter(candidate -> allHaveManyValues || !hasManyValues(candidate.attribute))
            .mapToDouble(candidate -> candidate.gain)
            .average();
    return average.orElse(Double.POSITIVE_INFINITY) - AVERAGE_GAIN_SLACK;
  }

  private boolean hasManyValues(Attribute attribute) {
    return attribute.isNominal()
        && !Utils.sm(attribute.numValues(), MANY_VALUES_SHARE * numTrainingRows);
  }
}
