package weka.classifiers.trees.criterion;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.InfoGainSplitCrit;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;

/**
 * Finds each attribute's best split at one node by a CountScorer. A call into Python is slow, so
 * the scorer gets all the splits that have one number of branches together.
 */
final class CountSearch {
  private static final int MOST_CELLS_IN_A_CALL = 1_000_000;
  private static final double SAME_SHARE = 1e-12;

  /** A split that is made only if it turns out to be its attribute's best. */
  private static final class Proposal {
    final Attribute attribute;
    final Supplier<ClassifierSplitModel> split;
    final double mdlTerm;
    double score = Double.NEGATIVE_INFINITY;

    Proposal(Attribute attribute, double mdlTerm, Supplier<ClassifierSplitModel> split) {
      this.attribute = attribute;
      this.mdlTerm = mdlTerm;
      this.split = split;
    }
  }

  private final CountScorer scorer;
  private final Distribution node;
  private final SplitOptions options;

  // These two hold what waits for its score, by the number of branches.
  private final Map<Integer, CountBatch> batches = new HashMap<>();
  private final Map<Integer, List<Proposal>> waiting = new HashMap<>();

  private final Map<Integer, Proposal> bestByAttribute = new TreeMap<>();

  CountSearch(CountScorer scorer, Distribution node, SplitOptions options) {
    this.scorer = scorer;
    this.node = node;
    this.options = options;
  }

  /** Proposes every threshold that J48 would allow. */
  void addCuts(NodeColumn column) {
    double mdlTerm = column.costPerCut(node.total(), options);
    double[] all = column.classWeights(0, column.last);
    double[] below = new double[all.length];
    double[] above = new double[all.length];
    double[][] sides = {below, above};
    int entry = 0;
    for (int cut : column.allowedCuts) {
      for (; entry < column.entriesBelow(cut); entry++) {
        below[column.entries.classes[entry]] += column.entries.weights[entry];
      }
      for (int label = 0; label < all.length; label++) {
        above[label] = all[label] - below[label];
      }
      add(new Proposal(column.attribute, mdlTerm, () -> column.splitAt(cut)), sides);
    }
  }

  /** Proposes a branch for each label or, under -B, each label against the others. */
  void addLabels(Attribute attribute, Instances rows) throws Exception {
    C45Split byLabel = new C45Split(attribute.index(), options.getMinNumObj(), node.total(), false);
    byLabel.buildClassifier(rows);
    if (!options.getBinarySplits()) {
      if (byLabel.checkModel()) {
        double[][] filled = CountBatch.filledBranches(byLabel.distribution());
        add(new Proposal(attribute, 0, () -> byLabel), filled);
      }
      return;
    }
    for (int label = 0; label < attribute.numValues(); label++) {
      Distribution sides = new Distribution(byLabel.distribution(), label);
      if (sides.check(options.getMinNumObj())) {
        LabelSplit split = new LabelSplit(attribute.index(), label, sides);
        add(new Proposal(attribute, 0, () -> split), sides.matrix());
      }
    }
  }

  /** Returns the best split of each attribute that has one, in the order of the attributes. */
  List<Candidate> bestOfEach() {
    List.copyOf(batches.keySet()).forEach(this::scoreWaiting);
    List<Candidate> candidates = new ArrayList<>();
    for (Proposal best : bestByAttribute.values()) {
      ClassifierSplitModel split = best.split.get();
      double gain = new InfoGainSplitCrit().splitCritValue(split.distribution(), node.total());
      candidates.add(new Candidate(best.attribute, split, gain - best.mdlTerm, best.score));
    }
    return candidates;
  }

  private void add(Proposal proposal, double[][] known) {
    if (!tellsAboutClass(known)) {
      return;
    }
    CountBatch batch = batches.computeIfAbsent(known.length, width -> new CountBatch(node, width));
    batch.add(known);
    waiting.computeIfAbsent(known.length, width -> new ArrayList<>()).add(proposal);
    if (batch.numCells() >= MOST_CELLS_IN_A_CALL) {
      scoreWaiting(known.length);
    }
  }

  /**
   * Returns whether the branches differ in their classes. As in J48, a split is no candidate if all
   * its branches have the same shares of the classes.
   */
  private static boolean tellsAboutClass(double[][] known) {
    double firstWeight = Utils.sum(known[0]);
    for (int branch = 1; branch < known.length; branch++) {
      double weight = Utils.sum(known[branch]);
      for (int label = 0; label < known[0].length; label++) {
        if (Math.abs(known[branch][label] / weight - known[0][label] / firstWeight) > SAME_SHARE) {
          return true;
        }
      }
    }
    return false;
  }

  private void scoreWaiting(int numBranches) {
    double[] scores = batches.remove(numBranches).scores(scorer);
    List<Proposal> proposals = waiting.remove(numBranches);
    for (int at = 0; at < scores.length; at++) {
      Proposal proposal = proposals.get(at);
      proposal.score = scores[at];
      Proposal best = bestByAttribute.get(proposal.attribute.index());
      if (Ranking.beats(proposal.score, best == null ? Double.NEGATIVE_INFINITY : best.score)) {
        bestByAttribute.put(proposal.attribute.index(), proposal);
      }
    }
  }
}
