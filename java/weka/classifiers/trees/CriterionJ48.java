package weka.classifiers.trees;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import lpdisc.BinNumbers;
import lpdisc.Citation;
import lpdisc.HeaderCheck;
import weka.classifiers.trees.criterion.CandidateRow;
import weka.classifiers.trees.criterion.CountScorer;
import weka.classifiers.trees.criterion.Criterion;
import weka.classifiers.trees.criterion.CriterionSelection;
import weka.classifiers.trees.criterion.QuickPruningTree;
import weka.classifiers.trees.criterion.SplitOptions;
import weka.classifiers.trees.j48.PruneableClassifierTree;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.TechnicalInformation;
import weka.core.Utils;
import weka.core.WekaException;

/** J48 with a choice of split criterion. Missing values, pruning and statistics are J48's own. */
public class CriterionJ48 extends J48 implements SplitOptions, HeaderCheck.Holder {
  private static final long serialVersionUID = 1L;

  private static final int DEFAULT_MAX_BRANCHES = 4;

  private Criterion criterion = Criterion.GAIN_RATIO;
  private int maxBranches = DEFAULT_MAX_BRANCHES;

  /** Null unless the criterion is a user's function. Then it is such as function:gini. */
  private String functionName;

  /** That function, from the time that Python gives it until the tree is grown. */
  private transient CountScorer function;

  /** Null unless Weka's command line has read the model from a file with a SavedHeader. */
  private transient HeaderCheck headerCheck;

  @Override
  public void buildClassifier(Instances given) throws Exception {
    headerCheck = null;
    Instances data = BinNumbers.forPrinting(given);
    checkOptions(data);
    getCapabilities().testWithFail(data);
    CriterionSelection selection = selection(data);
    try {
      m_root =
          m_reducedErrorPruning
              ? new PruneableClassifierTree(selection, true, m_numFolds, !m_noCleanup, m_Seed)
              : new QuickPruningTree(
                  selection, !m_unpruned, m_CF, m_subtreeRaising, !m_noCleanup, m_collapseTree);
      m_root.buildClassifier(data);
      CriterionSelection.finish(m_root);
    } finally {
      // Every node keeps the selector, so a saved model would otherwise hold the rows.
      selection.releaseData();
    }
  }

  /** Takes the user's function as the criterion. Internal. */
  public void useFunction(CountScorer given) {
    function = given;
  }

  /** Returns what each attribute offers at a node that has so much of each row. Internal. */
  public CandidateRow[] candidates(Instances given, double[] shares) throws Exception {
    Instances data = BinNumbers.forPrinting(given);
    Instances atNode = new Instances(data, 0);
    for (int row = 0; row < shares.length; row++) {
      if (shares[row] > 0 && !data.get(row).classIsMissing()) {
        atNode.add(data.get(row));
        atNode.lastInstance().setWeight(shares[row] * data.get(row).weight());
      }
    }
    return selection(data).describeCandidates(atNode);
  }

  private CriterionSelection selection(Instances data) throws WekaException {
    CountScorer scorer = criterion == Criterion.FUNCTION ? function : criterion.scorer();
    function = null;
    if (criterion.isByCounts() && scorer == null) {
      throw new WekaException(
          "the criterion " + functionName + " is a Python function, of which only the name was "
              + "saved, so only Python can train this tree");
    }
    return new CriterionSelection(this, criterion, scorer, data);
  }

  /**
   * Refuses options that J48 would refuse. J48 checks its options only while building, so let it
   * build on no rows.
   */
  private void checkOptions(Instances data) throws Exception {
    try {
      super.buildClassifier(new Instances(data, 0));
    } catch (IllegalArgumentException tooFewRowsForPruningFolds) {
      // Raised by -R after the checks have passed. A real shortage is raised again by the build.
      if (!m_reducedErrorPruning) {
        throw tooFewRowsForPruningFolds;
      }
    } finally {
      m_root = null;
    }
  }

  /** Has later rows checked against the header. Internal. */
  @Override
  public void checkRows(HeaderCheck check) {
    headerCheck = check;
  }

  /** The check is made on a batch, since some versions of J48 let nobody step in for one row. */
  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return headerCheck != null;
  }

  @Override
  public double[][] distributionsForInstances(Instances rows) throws Exception {
    if (headerCheck != null) {
      headerCheck.require(rows);
    }
    return super.distributionsForInstances(rows);
  }

  /** The title names the criterion, but a tree of J48's own rule prints just as J48's does. */
  @Override
  public String toString() {
    String text = super.toString();
    if (m_root == null || criterion == Criterion.GAIN_RATIO) {
      return text;
    }
    String name = " (" + criterionName() + ")";
    return new StringBuilder(text).insert(text.indexOf('\n'), name).toString();
  }

  private String criterionName() {
    return functionName == null ? criterion.toString() : functionName;
  }

  private void setCriterionName(String name) {
    criterion = Criterion.named(name);
    functionName = criterion == Criterion.FUNCTION ? name : null;
  }

  public SelectedTag getCriterion() {
    Criterion[] choices = functionName == null ? Criterion.builtIn() : Criterion.values();
    Tag[] tags = new Tag[choices.length];
    for (Criterion each : choices) {
      String name = each == Criterion.FUNCTION ? functionName : each.toString();
      tags[each.ordinal()] = new Tag(each.ordinal(), name, name, false);
    }
    return new SelectedTag(criterion.ordinal(), tags);
  }

  public void setCriterion(SelectedTag tag) {
    setCriterionName(tag.getSelectedTag().getReadable());
  }

  public String criterionTipText() {
    return "The rule that chooses among the candidate splits at a node.";
  }

  @Override
  public int getMaxBranches() {
    return maxBranches;
  }

  public void setMaxBranches(int maxBranches) {
    if (maxBranches < 2) {
      throw new IllegalArgumentException("-max-branches must be at least 2");
    }
    this.maxBranches = maxBranches;
  }

  public String maxBranchesTipText() {
    return "Under effcami, the most branches into which a numeric attribute splits at one node.";
  }

  @Override
  public String globalInfo() {
    return "J48 with the split criteria of Bryson and Giles, \"Attribute Discretization for "
        + "Classification\" (AMCIS 2001). With gain_ratio it builds J48's own tree. cami and "
        + "conditional_entropy both take the highest information gain. cair divides the gain by "
        + "the joint entropy, and effcami by the most that the number of branches could gain. "
        + "gini and hellinger pick the threshold too, with no MDL term; hellinger suits a rare "
        + "class.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation sources = Citation.paper();
    sources.add(super.getTechnicalInformation());
    return sources;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(
        new Option(
            "\t" + criterionTipText() + "\n\t(default gain_ratio)",
            "criterion",
            1,
            "-criterion <" + Criterion.names() + ">"));
    options.add(
        new Option(
            "\t" + maxBranchesTipText() + "\n\t(default " + DEFAULT_MAX_BRANCHES + ")",
            "max-branches",
            1,
            "-max-branches <number>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    String name = Utils.getOption("criterion", options);
    setCriterionName(name.isEmpty() ? Criterion.GAIN_RATIO.toString() : name);
    String branches = Utils.getOption("max-branches", options);
    setMaxBranches(branches.isEmpty() ? DEFAULT_MAX_BRANCHES : Integer.parseInt(branches));
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(List.of("-criterion", criterionName()));
    Collections.addAll(options, "-max-branches", Integer.toString(maxBranches));
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  public static void main(String[] args) {
    runClassifier(new CriterionJ48(), args);
  }
}
