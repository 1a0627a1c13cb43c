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

  // Models of version 4 have none of these fields, and so cannot be trained again.
  private boolean isTrainable = true;
  private String criterion = "cami";
  private int maxLeaves;
  private String python = "";
  private boolean wasTrainedInWeka;

  @Override
  public void buildClassifier(Instances given) throws Exception {
    if (!isTrainable) {
      throw new WekaException(
          "this distilled tree needs its teacher or its costs, so only DistilledJ48 in Python can "
              + "train it");
    }
    getCapabilities().testWithFail(given);
    Instances rows = Dates.moved(given, Dates.utcHeader(given));
    List<String> parts = Fitting.distill(rows, getPython(), criterion, maxLeaves, getSeed());
    GivenTree.plant(this, new Instances(rows, 0), parts.toArray(new String[0]));
    wasTrainedInWeka = true;
  }

  /** Internal. */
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
    return Collections.enumeration(
        List.of(
            new Option("\t" + criterionTipText(), "criterion", 1, "-criterion <name>"),
            new Option("\t" + maxLeavesTipText(), "max-leaves", 1, "-max-leaves <number>"),
            new Option("\t" + seedTipText(), "seed", 1, "-seed <number>"),
            new Option("\t" + pythonTipText(), "python", 1, "-python <path>")));
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    isTrainable = !Utils.getFlag("only-in-python", options);
    setCriterion(option("criterion", options, "cami"));
    setMaxLeaves(Integer.parseInt(option("max-leaves", options, "0")));
    setSeed(Integer.parseInt(option("seed", options, "1")));
    setPython(option("python", options, ""));
    Utils.checkForRemainingOptions(options);
  }

  private static String option(String flag, String[] options, String preset) throws Exception {
    String given = Utils.getOption(flag, options);
    return given.isEmpty() ? preset : given;
  }

  @Override
  public String[] getOptions() {
    List<String> words = new ArrayList<>(List.of("-seed", "" + getSeed()));
    words.addAll(criterion == null ? List.of() : List.of("-criterion", criterion));
    words.addAll(maxLeaves == 0 ? List.of() : List.of("-max-leaves", "" + maxLeaves));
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

  @Override
  public String seedTipText() { return "The seed of the imagined rows, and of the ensemble."; }

  public String getPython() { return python == null ? "" : python; }
  public void setPython(String value) { python = value.strip(); }
  public String pythonTipText() { return Fitting.ABOUT_PYTHON; }

  public static void main(String[] args) {
    runClassifier(new DistilledJ48(), args);
  }
}
