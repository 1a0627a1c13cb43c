package weka.classifiers.trees;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import lpdisc.Fitting;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.filters.supervised.attribute.LPDiscretize;

/** CriterionJ48 behind LPDiscretize, with the defaults that they have in Python. */
public class LPJ48 extends FilteredClassifier
    implements AdditionalMeasureProducer, TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  /** Each of these options, with the value that it has unless the user gives another. */
  private static final List<String> PRESETS =
      List.of("-criterion", "cami", "-intervals", "auto", "-mode", "dynamic");

  public LPJ48() {
    setFilter(new LPDiscretize());
    setClassifier(new CriterionJ48());
    cutter().fillNullLabels();
    try {
      setOptions(new String[0]);
    } catch (Exception wrongPreset) {
      throw new IllegalStateException(wrongPreset);
    }
  }

  private LPDiscretize cutter() { return (LPDiscretize) m_Filter; }
  private CriterionJ48 tree() { return (CriterionJ48) m_Classifier; }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = tree().getCapabilities();
    capabilities.setOwner(this);
    return capabilities;
  }

  @Override
  public Enumeration<String> enumerateMeasures() { return tree().enumerateMeasures(); }

  @Override
  public double getMeasure(String name) { return tree().getMeasure(name); }

  public double measureTreeSize() { return tree().measureTreeSize(); }
  public double measureNumLeaves() { return tree().measureNumLeaves(); }

  @Override
  public TechnicalInformation getTechnicalInformation() { return tree().getTechnicalInformation(); }

  @Override
  public String toString() { return tree().toString(); }

  @Override
  public String globalInfo() {
    return "J48 on the provably best intervals of each number, which are found anew in every fold. "
        + "On the command line it takes the options of CriterionJ48 and of LPDiscretize. Training "
        + "needs Python with pyweka-lpdisc; a trained tree does not.";
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>(Collections.list(tree().listOptions()));
    options.addAll(LPDiscretize.cuttingOptions());
    String modes = "\tstatic gives each interval a branch, and dynamic keeps them in order.";
    options.add(new Option(modes, "mode", 1, "-mode <static|dynamic>"));
    options.add(new Option("\t" + pythonTipText(), "python", 1, "-python <path>"));
    options.replaceAll(LPJ48::withOwnPreset);
    return Collections.enumeration(options);
  }

  private static Option withOwnPreset(Option option) {
    int at = PRESETS.indexOf("-" + option.name());
    if (at < 0) {
      return option;
    }
    String help = option.description().replaceAll("\n\t\\(default .*", "");
    help += "\n\t(default " + PRESETS.get(at + 1) + ")";
    return new Option(help, option.name(), 1, option.synopsis());
  }

  @Override
  public void setOptions(String[] given) throws Exception {
    List<String> words = new ArrayList<>(List.of(given));
    for (int at = 0; at < PRESETS.size(); at += 2) {
      words.addAll(words.contains(PRESETS.get(at)) ? List.of() : PRESETS.subList(at, at + 2));
    }
    Arrays.fill(given, ""); // This tells Weka that all were taken. The tree refuses any others.
    String[] options = words.toArray(new String[0]);
    String mode = Utils.getOption("mode", options);
    if (!mode.matches("static|dynamic")) {
      throw new IllegalArgumentException("-mode must be static or dynamic, not '" + mode + "'");
    }
    cutter().setOrdinal(mode.equals("dynamic"));
    cutter().takeCuttingOptions(options);
    setPython(Utils.getOption("python", options));
    tree().setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> words = new ArrayList<>(List.of(tree().getOptions()));
    words.addAll(cutter().cuttingWords("-"));
    words.addAll(cutter().getOrdinal() ? List.of() : List.of("-mode", "static"));
    words.addAll(getPython().isEmpty() ? List.of() : List.of("-python", getPython()));
    return words.toArray(new String[0]);
  }

  public SelectedTag getCriterion() { return tree().getCriterion(); }
  public void setCriterion(SelectedTag value) { tree().setCriterion(value); }
  public String criterionTipText() { return tree().criterionTipText(); }

  public String getIntervals() { return cutter().getIntervals(); }
  public void setIntervals(String value) { cutter().setIntervals(value); }
  public String intervalsTipText() { return cutter().intervalsTipText(); }

  public float getConfidenceFactor() { return tree().getConfidenceFactor(); }
  public void setConfidenceFactor(float value) { tree().setConfidenceFactor(value); }
  public String confidenceFactorTipText() { return tree().confidenceFactorTipText(); }

  public int getMinNumObj() { return tree().getMinNumObj(); }
  public void setMinNumObj(int value) { tree().setMinNumObj(value); }
  public String minNumObjTipText() { return tree().minNumObjTipText(); }

  public String getPython() { return cutter().getPython(); }
  public void setPython(String value) { cutter().setPython(value); }
  public String pythonTipText() { return Fitting.ABOUT_PYTHON; }

  public static void main(String[] args) {
    runClassifier(new LPJ48(), args);
  }
}
