package weka.classifiers.trees;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import lpdisc.Dates;
import lpdisc.Fitting;
import lpdisc.GivenTree;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;
import weka.core.WekaException;

/** One small tree that learns from an ensemble. Python grows it, and checks the options. */
public class DistilledJ48 extends J48 {
  private static final long serialVersionUID = 1L;
  private static final List<Option> CONSTRAINTS =
      List.of(
          option("max-depth", "<number>", "The most splits on any path."),
          option("min-leaf-size", "<number>", "The fewest rows in a leaf, or a fraction."),
          option("trend", "<name=word>", "increasing or decreasing. It may be repeated."),
          option("first-splits", "<name[=cut],...>", "What every path asks first."),
          option("pos-label", "<class>", "Which of two classes is the event."));

  // Models of version 4 have none of these fields, and so cannot be trained again.
  private boolean isTrainable = true;
  private String criterion = "cami";
  private int maxLeaves;
  private String constraints = "";
  private String python = "";
  private boolean wasTrainedInWeka;

  @Override
  public void buildClassifier(Instances given) throws Exception {
    if (!isTrainable) {
      throw new WekaException(
          "this distilled tree needs its teacher, its costs or something else that Weka cannot be "
              + "told, so only DistilledJ48 in Python can train it");
    }
    getCapabilities().testWithFail(given);
    Instances rows = Dates.moved(given, Dates.utcHeader(given));
    List<String> parts = Fitting.distill(rows, getPython(), treeOptions());
    GivenTree.plant(this, new Instances(rows, 0), parts.toArray(new String[0]));
    wasTrainedInWeka = true;
  }

  /** Returns whether Weka had this tree grown. Internal. */
  public boolean wasTrainedInWeka() {
    return wasTrainedInWeka;
  }

  @Override
  public String toString() {
    String title = "J48 distilled tree" + (criterion == null ? "" : " (" + criterion + ")");
    return m_root == null ? super.toString() : title + "\n------------------\n" + m_root;
  }

  @Override
  public String globalInfo() {
    return "One small tree, grown on the optimal cuts of many rows that an ensemble has labelled. "
        + "Training needs Python with pyweka-lpdisc; a trained tree does not.";
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(option("criterion", "<name>", criterionTipText()));
    options.add(option("max-leaves", "<number>", maxLeavesTipText()));
    options.addAll(CONSTRAINTS);
    options.add(option("seed", "<number>", seedTipText()));
    options.add(option("python", "<path>", pythonTipText()));
    return Collections.enumeration(options);
  }

  private static Option option(String flag, String value, String help) {
    return new Option("\t" + help, flag, 1, "-" + flag + " " + value);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    isTrainable = !Utils.getFlag("only-in-python", options);
    setCriterion(taken("criterion", options, "cami"));
    setMaxLeaves(Integer.parseInt(taken("max-leaves", options, "0")));
    setSeed(Integer.parseInt(taken("seed", options, "1")));
    setPython(taken("python", options, ""));
    List<String> words = new ArrayList<>();
    for (Option option : CONSTRAINTS) {
      while (Utils.getOptionPos(option.name(), options) >= 0) {
        words.addAll(List.of("-" + option.name(), Utils.getOption(option.name(), options)));
      }
    }
    setConstraints(Utils.joinOptions(words.toArray(new String[0])));
    Utils.checkForRemainingOptions(options);
  }

  private static String taken(String flag, String[] options, String preset) throws Exception {
    String given = Utils.getOption(flag, options);
    return given.isEmpty() ? preset : given;
  }

  /** Pairs of a flag and its value, which Python gets as they are. */
  private List<String> treeOptions() {
    List<String> words = new ArrayList<>(List.of("-seed", "" + getSeed()));
    words.addAll(criterion == null ? List.of() : List.of("-criterion", criterion));
    words.addAll(maxLeaves == 0 ? List.of() : List.of("-max-leaves", "" + maxLeaves));
    try {
      words.addAll(List.of(Utils.splitOptions(getConstraints())));
    } catch (Exception openQuote) {
      words.add(constraints); // Python will say what is wrong with it.
    }
    return words;
  }

  @Override
  public String[] getOptions() {
    List<String> words = treeOptions();
    words.addAll(getPython().isEmpty() ? List.of() : List.of("-python", python));
    words.addAll(isTrainable ? List.of() : List.of("-only-in-python"));
    return words.toArray(new String[0]);
  }

  public String getCriterion() { return criterion == null ? "" : criterion; }
  public void setCriterion(String value) { criterion = value.strip(); }
  public String criterionTipText() {
    return "The split rule: cami, gain_ratio, conditional_entropy, cair or effcami.";
  }

  public int getMaxLeaves() { return maxLeaves; }
  public void setMaxLeaves(int value) { maxLeaves = value; }
  public String maxLeavesTipText() { return "The most leaves. With 0, it finds its own size."; }

  public String getConstraints() { return constraints == null ? "" : constraints; }
  public void setConstraints(String value) { constraints = value.strip(); }
  public String constraintsTipText() {
    return "Such as -max-depth 3 -min-leaf-size 100 -trend age=increasing -first-splits sex.";
  }

  @Override
  public String seedTipText() { return "The seed of the imagined rows, and of the ensemble."; }

  public String getPython() { return python == null ? "" : python; }
  public void setPython(String value) { python = value.strip(); }
  public String pythonTipText() { return Fitting.ABOUT_PYTHON; }

  public static void main(String[] args) {
    runClassifier(new DistilledJ48(), args);
  }
}
