package weka.filters.unsupervised.attribute;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import lpdisc.Bins;
import lpdisc.Dates;
import lpdisc.PendingRows;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.SimpleStreamFilter;
import weka.filters.UnsupervisedFilter;

/** Discretizes at the cuts that it is given, and never changes them. */
public class ApplyCuts extends SimpleStreamFilter
    implements UnsupervisedFilter, WeightedInstancesHandler, WeightedAttributesHandler {
  private static final long serialVersionUID = 1L;

  /** Models of version 3 have this flag. They do not say how to fit their cuts again. */
  private static final String FITTED = "cuts-have-seen-the-training-rows";

  private String cuts = "";
  private String moreBins = "";
  private boolean ordinal;
  private boolean fitted;

  /** Models of versions 1 and 2 do not say whether their cuts were fitted or typed. */
  private boolean originIsUnknown;

  /** Models of version 1 lack this and {@code moreBins}, so both may be null. */
  private Bins bins;

  private transient volatile Instances utcHeader;

  @Override
  protected Instances determineOutputFormat(Instances input) {
    if (mayHaveSeenTheRows()) {
      throw new IllegalArgumentException(
          "These cuts come from a saved model. If they were fitted to its rows,\n"
              + "training with them again would flatter the result.\n"
              + "Load the model in Python and save it again, or use LPDiscretize.\n"
              + "If you typed the cuts yourself, give them to a new ApplyCuts.");
    }
    bins = new Bins(cuts, getMoreBins(), input);
    return bins.outputFormat(input, ordinal);
  }

  private boolean mayHaveSeenTheRows() {
    return fitted || originIsUnknown;
  }

  /** Java's own reading could not tell a flag that is absent from one that is false. */
  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    ObjectInputStream.GetField stored = stream.readFields();
    cuts = (String) stored.get("cuts", "");
    moreBins = (String) stored.get("moreBins", null);
    ordinal = stored.get("ordinal", false);
    fitted = stored.get("fitted", false);
    originIsUnknown = stored.get("originIsUnknown", stored.defaulted("fitted"));
    bins = (Bins) stored.get("bins", null);
  }

  /** Returns the bins that it applies. Internal. */
  public Bins bins() {
    if (bins == null) {
      bins = new Bins(cuts, getMoreBins(), getInputFormat());
    }
    return bins;
  }

  @Override
  protected Instance process(Instance row) {
    // Python fitted such a model on dates in UTC.
    boolean movesDates = fitted && Dates.hasDates(getInputFormat());
    Instance result = bins().apply(movesDates ? Dates.moved(row, utcHeader()) : row);
    copyValues(result, false, row.dataset(), outputFormatPeek());
    return result;
  }

  @Override
  public boolean setInputFormat(Instances header) throws Exception {
    PendingRows.of(this).clear();
    return super.setInputFormat(header);
  }

  @Override
  public boolean input(Instance row) throws Exception {
    if (!isFirstBatchDone()) {
      return super.input(row);
    }
    Instance binned = process(row);
    binned.setDataset(outputFormatPeek());
    PendingRows.of(this).add(binned);
    return true;
  }

  @Override
  public boolean batchFinished() throws Exception {
    return isFirstBatchDone() ? PendingRows.of(this).finishBatch() : super.batchFinished();
  }

  @Override
  public Instance output() {
    return PendingRows.of(this).poll(super::output);
  }

  @Override
  public Instance outputPeek() {
    return PendingRows.of(this).peek(super::outputPeek);
  }

  @Override
  public int numPendingOutput() {
    return PendingRows.of(this).size() + super.numPendingOutput();
  }

  private Instances utcHeader() {
    if (utcHeader == null) {
      utcHeader = Dates.utcHeader(getInputFormat());
    }
    return utcHeader;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enable(Capabilities.Capability.NO_CLASS);
    return capabilities;
  }

  public String getCuts() {
    return cuts;
  }

  public void setCuts(String cuts) {
    this.cuts = cuts;
  }

  public String cutsTipText() {
    return "Attribute numbers, from 1, with their cuts, such as 3:2.45,4.75;4:0.8";
  }

  public String getMoreBins() {
    return moreBins == null ? "" : moreBins;
  }

  public void setMoreBins(String moreBins) {
    this.moreBins = moreBins;
  }

  public String moreBinsTipText() {
    return "Written by lpdisc, as number:special values:each label's group:URL-encoded bin labels"
        + ":the bins of the special and the missing values";
  }

  public boolean getOrdinal() {
    return ordinal;
  }

  public void setOrdinal(boolean ordinal) {
    this.ordinal = ordinal;
  }

  public String ordinalTipText() {
    return "Give interval numbers (dynamic mode) instead of nominal intervals (static mode).";
  }

  public boolean getFitted() {
    return fitted;
  }

  public void setFitted(boolean fitted) {
    this.fitted = fitted;
  }

  public String fittedTipText() {
    return "These cuts were fitted to the rows of a saved model, so training is refused.";
  }

  @Override
  public String globalInfo() {
    return "Discretizes at the given cuts. A value equal to a cut goes to the lower interval.";
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + cutsTipText(), "cuts", 1, "-cuts <list>"));
    options.add(new Option("\t" + moreBinsTipText(), "more-bins", 1, "-more-bins <list>"));
    options.add(new Option("\t" + ordinalTipText(), "ordinal", 0, "-ordinal"));
    options.add(new Option("\t" + fittedTipText(), FITTED, 0, "-" + FITTED));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    cuts = Utils.getOption("cuts", options);
    moreBins = Utils.getOption("more-bins", options);
    ordinal = Utils.getFlag("ordinal", options);
    fitted = Utils.getFlag(FITTED, options);
    originIsUnknown = false;
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(Arrays.asList(super.getOptions()));
    if (mayHaveSeenTheRows()) {
      options.add("-" + FITTED);
    }
    Collections.addAll(options, "-cuts", cuts);
    if (!getMoreBins().isEmpty()) {
      Collections.addAll(options, "-more-bins", moreBins);
    }
    if (ordinal) {
      options.add("-ordinal");
    }
    return options.toArray(new String[0]);
  }

  public static void main(String[] args) {
    runFilter(new ApplyCuts(), args);
  }
}
