package weka.filters.supervised.attribute;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import lpdisc.Bins;
import lpdisc.Citation;
import lpdisc.Dates;
import lpdisc.Fitting;
import lpdisc.PendingRows;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Range;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.SupervisedFilter;

/** Fits optimal cuts to its first batch. Python finds them; once fitted, it needs only the jar. */
public class LPDiscretize extends CuttingFilter
    implements SupervisedFilter,
        WeightedInstancesHandler,
        WeightedAttributesHandler,
        TechnicalInformationHandler {
  private static final long serialVersionUID = 1L;

  private final Range range = new Range("first-last");
  private boolean ordinal;
  private Bins bins;

  /** Null in models that were saved before it was an option. */
  private String python = "";

  private boolean fillsNullLabels;

  /** Has a missing value get a label such as NA, as it does in Python's own trees. Internal. */
  public void fillNullLabels() {
    fillsNullLabels = true;
  }

  /** Returns the fitted bins. Internal. */
  public Bins bins() {
    return bins;
  }

  /** The cuts of the attribute at this index, from 0, or null if it has none. */
  public double[] getCutPoints(int attributeIndex) {
    return bins == null ? null : bins.cutPoints(attributeIndex);
  }

  /**
   * Takes the header of the rows to come. Dates are kept in UTC, as Python has them, whatever zone
   * they were read in.
   */
  @Override
  public boolean setInputFormat(Instances header) throws Exception {
    PendingRows.of(this).clear();
    return super.setInputFormat(Dates.utcHeader(header));
  }

  @Override
  public boolean input(Instance row) throws Exception {
    Instance inUtc = Dates.moved(row, getInputFormat());
    if (!isFirstBatchDone()) {
      return super.input(inUtc);
    }
    Instance binned = bins.apply(inUtc);
    copyValues(binned, false, row.dataset(), outputFormatPeek());
    binned.setDataset(outputFormatPeek());
    PendingRows.of(this).add(binned);
    return true;
  }

  @Override
  public boolean input(Instances rows) throws Exception {
    if (!isFirstBatchDone()) {
      return super.input(Dates.moved(rows, getInputFormat()));
    }
    for (Instance row : rows) {
      input(row);
    }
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

  @Override
  public boolean allowAccessToFullInputFormat() {
    return true;
  }

  @Override
  protected Instances determineOutputFormat(Instances rows) throws Exception {
    range.setUpper(rows.numAttributes() - 1);
    List<Attribute> sent = new ArrayList<>();
    List<String> flags = cuttingWords("--");
    flags.remove("--group-labels");
    flags.addAll(fillsNullLabels ? List.of("--null-labels") : List.of());
    for (int index = 0; index < rows.numAttributes(); index++) {
      Attribute attribute = rows.attribute(index);
      boolean chosen = range.isInRange(index) && index != rows.classIndex();
      // Every nominal attribute has a say in the joint rule.
      boolean isCut = attribute.isDate() ? getCutDates() : attribute.isNumeric();
      if (attribute.isNominal() || index == rows.classIndex() || (chosen && isCut)) {
        sent.add(attribute);
      }
      // An identifier gets one bin, unless the user has picked it or has left it alone.
      if (!chosen || !(getInvertSelection() || getAttributeIndices().equals("first-last"))) {
        flags.add("--use=" + attribute.name());
      }
      if (chosen && attribute.isNominal() && getGroupLabels()) {
        flags.add("--group=" + attribute.name());
      }
    }
    bins = Fitting.fit(rows, sent, flags, getPython());
    return bins.outputFormat(rows, ordinal);
  }

  @Override
  protected Instances process(Instances rows) {
    Instances result = new Instances(outputFormatPeek(), rows.size());
    for (Instance row : rows) {
      Instance binned = bins.apply(row);
      copyValues(binned, false, rows, result);
      result.add(binned);
    }
    return result;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = new Capabilities(this);
    capabilities.enableAllAttributes();
    capabilities.enable(Capability.MISSING_VALUES);
    capabilities.enable(Capability.NOMINAL_CLASS);
    capabilities.enable(Capability.NUMERIC_CLASS);
    capabilities.enable(Capability.MISSING_CLASS_VALUES);
    capabilities.setMinimumNumberInstances(0);
    return capabilities;
  }

  @Override
  public String globalInfo() {
    return "Cuts numeric attributes into the intervals that are provably best for the class, for "
        + "their number. By default the numbers are chosen together, which suits naive Bayes. Put "
        + "it inside a FilteredClassifier, so that every fold fits its own cuts. Fitting needs "
        + "Python with pyweka-lpdisc; a fitted filter does not.\n\n"
        + getTechnicalInformation();
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citation.paper();
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + attributeIndicesTipText(), "R", 1, "-R <range>"));
    options.add(new Option("\t" + invertSelectionTipText(), "V", 0, "-V"));
    options.add(new Option("\t" + ordinalTipText(), "ordinal", 0, "-ordinal"));
    options.add(new Option("\t" + pythonTipText(), "python", 1, "-python <path>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    String given = Utils.getOption('R', options);
    setAttributeIndices(given.isEmpty() ? "first-last" : given);
    setInvertSelection(Utils.getFlag('V', options));
    setOrdinal(Utils.getFlag("ordinal", options));
    setPython(Utils.getOption("python", options));
    super.setOptions(options);
    Utils.checkForRemainingOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> words = new ArrayList<>(List.of("-R", getAttributeIndices()));
    words.addAll(getInvertSelection() ? List.of("-V") : List.of());
    words.addAll(ordinal ? List.of("-ordinal") : List.of());
    words.addAll(getPython().isEmpty() ? List.of() : List.of("-python", python));
    Collections.addAll(words, super.getOptions());
    return words.toArray(new String[0]);
  }

  public String getAttributeIndices() { return range.getRanges(); }
  public void setAttributeIndices(String value) { range.setRanges(value); }
  public String attributeIndicesTipText() {
    return "The attributes to cut, such as 1-3,5 or first-last.";
  }

  public boolean getInvertSelection() { return range.getInvert(); }
  public void setInvertSelection(boolean value) { range.setInvert(value); }
  public String invertSelectionTipText() { return "Cut the attributes outside the range instead."; }

  public boolean getOrdinal() { return ordinal; }
  public void setOrdinal(boolean value) { ordinal = value; }
  public String ordinalTipText() { return "Give interval numbers, which keep their order."; }

  public String getPython() { return python == null ? "" : python; }
  public void setPython(String value) { python = value.strip(); }
  public String pythonTipText() { return Fitting.ABOUT_PYTHON; }

  public static void main(String[] args) {
    runFilter(new LPDiscretize(), args);
  }
}
