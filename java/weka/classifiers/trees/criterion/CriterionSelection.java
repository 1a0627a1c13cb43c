package weka.classifiers.trees.criterion;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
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

  // Needed only while the tree grows, so none of this is saved with a model.
  private final transient SplitOptions options;
  private final transient Criterion criterion;
  private final transient Ranking ranking;
  private transient CountScorer scorer;
  private transient Instances trainingSet;
  private transient TrainingValues trainingValues;

  /** By attribute, the number of bins that it numbers, or 0. */
  private final transient int[] numBins;

  /** By attribute, whether it has raw values that only our own search tells apart. */
  private final transient boolean[] hasCloseValues;

  /** Sets up the choice of splits. {@code scorer} is null unless the criterion is by counts. */
  public CriterionSelection(
      SplitOptions options, Criterion criterion, CountScorer scorer, Instances trainingSet) {
    this.options = options;
    this.criterion = criterion;
    this.scorer = scorer;
    this.trainingSet = trainingSet;
    trainingValues = new TrainingValues(trainingSet);
    ranking = new Ranking(criterion, trainingSet);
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

  /**
   * Tells each split which values reach it. Call it after pruning, which moves splits and so
   * changes the values that reach them.
   */
  public static void finish(ClassifierTree root) {
    IntervalSplit.setReaches(root, new HashMap<>());
  }

  public void releaseData() {
    trainingSet = null;
    trainingValues = null;
    scorer = null;
  }

  @Override
  public ClassifierSplitModel selectModel(Instances rows) throws Exception {
    Distribution node = new Distribution(rows);
    Candidate best = ranking.best(candidates(rows, node), node);
    if (best == null) {
      return new NoSplit(node);
    }
    best.split.distribution().addInstWithUnknown(rows, best.attribute.index());
    snapToValues(best.split, best.attribute);
    return best.split;
  }

  /** Returns what each attribute offers at a node that has these rows. */
  public CandidateRow[] describeCandidates(Instances rows) throws Exception {
    Distribution node = new Distribution(rows);
    List<Candidate> offered = candidates(rows, node);
    List<Candidate> eligible = ranking.eligible(offered, node);
    offered.forEach(candidate -> snapToValues(candidate.split, candidate.attribute));
    return offered.stream()
        .map(candidate -> new CandidateRow(candidate, eligible.contains(candidate), node, rows))
        .toArray(CandidateRow[]::new);
  }

  private void snapToValues(ClassifierSplitModel split, Attribute attribute) {
    if (options.getDoNotMakeSplitPointActualValue()) {
      return;
    }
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

  /**
   * Picks the split of a node. Reduced-error pruning calls this form. Its held-out rows play no
   * part in the choice.
   */
  @Override
  public ClassifierSplitModel selectModel(Instances rows, Instances heldOut) throws Exception {
    return selectModel(rows);
  }

  private List<Candidate> candidates(Instances rows, Distribution node) throws Exception {
    boolean tooSmall = Utils.sm(node.total(), 2.0 * options.getMinNumObj());
    boolean pure = Utils.eq(node.total(), node.numCorrect());
    if (tooSmall || pure) {
      return List.of();
    }
    ValueCounts[] binCounts = ValueCounts.ofBins(rows, numBins);
    return scorer == null ? byGain(rows, binCounts, node) : byCounts(rows, binCounts, node);
  }

  private List<Candidate> byCounts(Instances rows, ValueCounts[] binCounts, Distribution node)
      throws Exception {
    CountSearch search = new CountSearch(scorer, node, options);
    for (Attribute attribute : attributes(rows)) {
      stopIfInterrupted();
      if (attribute.isNominal()) {
        search.addLabels(attribute, rows);
      } else {
        search.addCuts(column(attribute, rows, binCounts[attribute.index()]));
      }
    }
    return search.bestOfEach();
  }

  private List<Candidate> byGain(Instances rows, ValueCounts[] binCounts, Distribution node)
      throws Exception {
    List<Candidate> candidates = new ArrayList<>();
    for (Attribute attribute : attributes(rows)) {
      stopIfInterrupted();
      Candidate offer = offer(attribute, rows, binCounts[attribute.index()], node);
      if (offer != null) {
        candidates.add(offer);
      }
    }
    return candidates;
  }

  /** Returns the attribute's split of most gain, or null if it has none. */
  private Candidate offer(
      Attribute attribute, Instances rows, ValueCounts counts, Distribution node) throws Exception {
    boolean mayBeMultiway =
        criterion == Criterion.EFFCAMI && attribute.isNumeric() && !options.getBinarySplits();
    if (counts == null && !mayBeMultiway && !hasCloseValues[attribute.index()]) {
      return stockOffer(attribute, rows, node.total());
    }
    NodeColumn column = column(attribute, rows, counts);
    Candidate best = TwoWaySearch.candidate(column, node.total(), options);
    if (mayBeMultiway) {
      for (Candidate wider : MultiwaySearch.candidates(column, node.total(), options)) {
        double toBeat = best == null ? 0 : criterion.score(best, node);
        if (Utils.gr(criterion.score(wider, node), toBeat)) {
          best = wider;
        }
      }
    }
    return best;
  }

  /**
   * Returns an attribute's values at a node. {@code binCounts} is null unless the attribute numbers
   * bins.
   */
  private NodeColumn column(Attribute attribute, Instances rows, ValueCounts binCounts) {
    ValueCounts counts = binCounts;
    if (counts == null) {
      rows.sort(attribute);
      counts = ValueCounts.ofSorted(rows, attribute.index());
    }
    return new NodeColumn(attribute, counts, rows.numClasses(), options.getMinNumObj());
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

  private static void stopIfInterrupted() throws InterruptedException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
  }

  private static List<Attribute> attributes(Instances rows) {
    return Collections.list(rows.enumerateAttributes());
  }

  @Override
  public String getRevision() {
    return "1";
  }
}
