package weka.filters.supervised.attribute;

import static weka.filters.supervised.attribute.CuttingOption.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Enumeration;
import java.util.List;
import weka.core.Option;
import weka.filters.SimpleBatchFilter;

/** The cutting options of LPDiscretize, as Weka options and editor properties. Internal. */
public abstract class CuttingFilter extends SimpleBatchFilter {
  private static final long serialVersionUID = 1L;

  private final EnumMap<CuttingOption, String> values = new EnumMap<>(CuttingOption.class);

  private String value(CuttingOption option) {
    return values.getOrDefault(option, option.preset);
  }

  List<String> cuttingWords(String dashes) {
    List<String> words = new ArrayList<>();
    for (CuttingOption option : CuttingOption.values()) {
      if (option == INTERVALS || !value(option).equals(option.preset)) {
        words.addAll(option.words(dashes, value(option)));
      }
    }
    return words;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    for (CuttingOption option : CuttingOption.values()) {
      options.add(option.described());
    }
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    for (CuttingOption option : CuttingOption.values()) {
      values.put(option, option.takeFrom(options));
    }
    setMaxIntervals(getMaxIntervals()); // fails here if it is no number, and not in the editor
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> words = cuttingWords("-");
    Collections.addAll(words, super.getOptions());
    return words.toArray(new String[0]);
  }

  public String getIntervals() { return value(INTERVALS); }
  public void setIntervals(String value) { values.put(INTERVALS, value); }
  public String intervalsTipText() { return INTERVALS.help; }

  public String getObjective() { return value(OBJECTIVE); }
  public void setObjective(String value) { values.put(OBJECTIVE, value); }
  public String objectiveTipText() { return OBJECTIVE.help; }

  public int getMaxIntervals() { return Integer.parseInt(value(MAX_INTERVALS)); }
  public void setMaxIntervals(int value) { values.put(MAX_INTERVALS, Integer.toString(value)); }
  public String maxIntervalsTipText() { return MAX_INTERVALS.help; }

  public String getSolver() { return value(SOLVER); }
  public void setSolver(String value) { values.put(SOLVER, value); }
  public String solverTipText() { return SOLVER.help; }

  public String getMinIntervalSize() { return value(MIN_INTERVAL_SIZE); }
  public void setMinIntervalSize(String value) { values.put(MIN_INTERVAL_SIZE, value); }
  public String minIntervalSizeTipText() { return MIN_INTERVAL_SIZE.help; }

  public String getForcedCuts() { return value(FORCED_CUTS); }
  public void setForcedCuts(String value) { values.put(FORCED_CUTS, value); }
  public String forcedCutsTipText() { return FORCED_CUTS.help; }

  public String getResolution() { return value(RESOLUTION); }
  public void setResolution(String value) { values.put(RESOLUTION, value); }
  public String resolutionTipText() { return RESOLUTION.help; }

  public boolean getRelativeWeights() { return !value(RELATIVE_WEIGHTS).isEmpty(); }
  public void setRelativeWeights(boolean value) {
    values.put(RELATIVE_WEIGHTS, value ? "true" : "");
  }
  public String relativeWeightsTipText() { return RELATIVE_WEIGHTS.help; }

  public String getTrend() { return value(TREND); }
  public void setTrend(String value) { values.put(TREND, value); }
  public String trendTipText() { return TREND.help; }

  public String getPosLabel() { return value(POS_LABEL); }
  public void setPosLabel(String value) { values.put(POS_LABEL, value); }
  public String posLabelTipText() { return POS_LABEL.help; }

  public boolean getMissingBin() { return !value(MISSING_BIN).isEmpty(); }
  public void setMissingBin(boolean value) { values.put(MISSING_BIN, value ? "true" : ""); }
  public String missingBinTipText() { return MISSING_BIN.help; }

  public String getSpecialValues() { return value(SPECIAL_VALUES); }
  public void setSpecialValues(String value) { values.put(SPECIAL_VALUES, value); }
  public String specialValuesTipText() { return SPECIAL_VALUES.help; }

  public boolean getGroupLabels() { return !value(GROUP_LABELS).isEmpty(); }
  public void setGroupLabels(boolean value) { values.put(GROUP_LABELS, value ? "true" : ""); }
  public String groupLabelsTipText() { return GROUP_LABELS.help; }
}
