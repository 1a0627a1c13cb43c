package weka.classifiers.trees.criterion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalDouble;
import lpdisc.BinNumbers;
import lpdisc.Conditions;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.ModelSelection;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.Utils;

/** Lets each attribute offer a split at a node, and takes the best by the criterion. */
public final class CriterionSelection extends ModelSelection {
  private static final long serialVersionUID = 1L;

  private static final double AVERAGE_GAIN_SLACK = 1e-3;
  private static final double MANY_VALUES_SHARE = 0.3;

  // Needed only while the tree grows, so none of this is saved with a model.
  private final transient SplitOptions options;
  private final transient Criterion criterion;
  private final transient boolean allHaveManyValues;
  private transient Instances trainingSet;
  private transient TrainingValues trainingValues;

  /** By attribute, the number of bins that it numbers, or 0. */
  private final transient int[] numBins;

  /** By attribute, whether it has raw values that only our own search tells apart. */
  private final transient boolean[] hasCloseValues;

  public CriterionSelection(SplitOptions options, Criterion criterion, Instances trainingSet) {
    this.options = options;
    this.criterion = criterion;
    this.trainingSet = trainingSet;
    trainingValues = new TrainingValues(trainingSet);
    allHaveManyValues = attributes(trainingSet).stream().allMatch(this::hasManyValues);
    numBins = new int[trainingSet.numAttributes()];
    hasCloseValues = new boolean[trainingSet.numAttributes()];
    for (Attribute attribute : attributes(trainingSet)) {
      numBins[attribute.index()] = BinNumbers.mostBins(attribute);
      boolean isRaw = attribute.isNumeric() && numBins[attribute.index()] == 0;
      // Under gain_ratio the tree is J48's own, with its blind spot.
      hasCloseValues[attribute.index()] =
          criterion != Criterion.GAIN_RATIO && isRaw && trainingValues.hasCloseValues(attribute);
    }
  }

  /** Call it after pruning, which moves splits and so changes the values that reach them. */
  public static void finish(ClassifierTree root) {
    IntervalSplit.setReaches(root, new HashMap<>());
  }

  public void releaseData() {
    trainingSet = null;
    trainingValues = null;
  }

  @Override
  public ClassifierSplitModel selectModel(Instances rows) throws Exception {
    Distribution node = new Distribution(rows);
    boolean tooSmall = Utils.sm(node.total(), 2.0 * options.getMinNumObj());
    boolean pure = Utils.eq(node.total(), node.numCorrect());
    Candidate best = tooSmall || pure ? null : choose(candidates(rows, node), node);
    if (best == null) {
      return new NoSplit(node);
    }
    best.split.distribution().addInstWithUnknown(rows, best.attribute.index());
    if (!options.getDoNotMakeSplitPointActualValue()) {
      snapToValues(best.split, best.attribute);
    }
    return best.split;
  }

  private void snapToValues(ClassifierSplitModel split, Attribute attribute) {
    if (split instanceof IntervalSplit) {
      ((IntervalSplit) split).snapToValues(trainingValues, attribute);
    } else if (attribute.isNumeric()) {
      // J48's own class takes its threshold only from rows, so it gets one with the right value.
      BinC45Split stock = (BinC45Split) split;
      double[] cells = new double[trainingSet.numAttributes()];
      cells[attribute.index()] = trainingValues.highestUpTo(stock.splitPoint(), attribute);
      Instances oneRow = new Instances(trainingSet, 1);
      oneRow.add(new DenseInstance(1, cells));
      // It prints a zero with the sign that it meets first.
      stock.setSplitPoint(cells[attribute.index()] == 0 ? trainingSet : oneRow);
    }
  }

  /** Reduced-error pruning calls this form. Its held-out rows play no part in the choice. */
  @Override
  public ClassifierSplitModel selectModel(Instances rows, Instances heldOut) throws Exception {
    return selectModel(rows);
  }

  private List<Candidate> candidates(Instances rows, Distribution node) throws Exception {
    List<Candidate> candidates = new ArrayList<>();
    ValueCounts[] binCounts = ValueCounts.ofBins(rows, numBins);
    for (Attribute attribute : attributes(rows)) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      Candidate offer = offer(attribute, rows, binCounts[attribute.index()], node);
      if (offer != null) {
        candidates.add(offer);
      }
    }
    return candidates;
  }

  /** The attribute's best split, or null if it has none. {@code counts} is null but for bins. */
  private Candidate offer(
      Attribute attribute, Instances rows, ValueCounts counts, Distribution node) throws Exception {
    boolean mayBeMultiway =
        criterion == Criterion.EFFCAMI && attribute.isNumeric() && !options.getBinarySplits();
    if (counts == null) {
      if (!mayBeMultiway && !hasCloseValues[attribute.index()]) {
        return stockOffer(attribute, rows, node.total());
      }
      rows.sort(attribute);
      counts = ValueCounts.ofSorted(rows, attribute.index());
    }
    NodeColumn column =
        new NodeColumn(attribute, counts, rows.numClasses(), options.getMinNumObj());
    Candidate best = TwoWaySearch.candidate(column, node.total(), options);
    if (mayBeMultiway) {
      for (Candidate wider : MultiwaySearch.candidates(column, node.total(), options)) {
        if (Utils.gr(score(wider, node), best == null ? 0 : score(best, node))) {
          best = wider;
        }
      }
    }
    return best;
  }

  /** J48's own split on the attribute, or null if it has none. */
  private Candidate stockOffer(Attribute attribute, Instances rows, double weight)
      throws Exception {
    int minimum = options.getMinNumObj();
    boolean mdl = options.getUseMDLcorrection();
    if (options.getBinarySplits()) {
      BinC45Split split = new BinC45Split(attribute.index(), minimum, weight, mdl);
      split.buildClassifier(rows);
      return printable(attribute, split, split.infoGain(), split.splitPoint());
    }
    C45Split split = new C45Split(attribute.index(), minimum, weight, mdl);
    split.buildClassifier(rows);
    return printable(attribute, split, split.infoGain(), split.splitPoint());
  }

  private static Candidate printable(
      Attribute attribute, ClassifierSplitModel split, double gain, double splitPoint) {
    if (!split.checkModel()) {
      return null;
    }
    boolean printsEveryDigit = split instanceof BinC45Split && Conditions.isPlainNumber(attribute);
    if (attribute.isNominal() || printsEveryDigit) {
      return new Candidate(attribute, split, gain);
    }
    // The same split, but J48's own class would print a rounded number in place of the value.
    double[] thresholds = {splitPoint};
    return new Candidate(
        attribute, new IntervalSplit(attribute, thresholds, split.distribution()), gain);
  }

  private double score(Candidate candidate, Distribution node) {
    return criterion.score(candidate.gain, candidate.split.distribution(), node);
  }

  /** The first candidate with the highest positive score, or null if there is none. */
  private Candidate choose(List<Candidate> offered, Distribution node) {
    List<Candidate> candidates = new ArrayList<>(offered);
    if (criterion != Criterion.GAIN_RATIO) { // That tree must stay J48's own.
      candidates.removeIf(candidate -> !HeldOutGain.holds(candidate, node.total()));
    }
    // A gain that does not hold must not raise the average for the others.
    double leastGain =
        criterion.needsAverageGain() ? Math.min(leastGain(offered), leastGain(candidates)) : 0;
    Candidate best = null;
    double bestScore = 0;
    for (Candidate candidate : candidates) {
      double score = score(candidate, node);
      if (candidate.gain >= leastGain && Utils.gr(score, bestScore)) {
        best = candidate;
        bestScore = score;
      }
    }
    return best;
  }

  /** As in J48, attributes with many labels stay out of the average: their gain is inflated. */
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
        && !Utils.sm(attribute.numValues(), MANY_VALUES_SHARE * trainingSet.numInstances());
  }

  private static List<Attribute> attributes(Instances rows) {
    return Collections.list(rows.enumerateAttributes());
  }

  @Override
  public String getRevision() {
    return "1";
  }
}
