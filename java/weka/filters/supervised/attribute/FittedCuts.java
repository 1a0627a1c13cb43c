package weka.filters.supervised.attribute;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import lpdisc.Bins;
import lpdisc.Dates;
import lpdisc.Fitting;
import lpdisc.HeaderCheck;
import lpdisc.Matching;
import lpdisc.PendingRows;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.SparseInstance;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.Filter;
import weka.filters.SupervisedFilter;
import weka.gui.GPCIgnore;

/**
 * The bins that were fitted in Python. It finds their columns and labels by name, and needs only
 * the jar. When Weka trains it again, it has Python fit new bins with the same options.
 */
@GPCIgnore
public class FittedCuts extends Filter
    implements SupervisedFilter,
        WeightedInstancesHandler,
        WeightedAttributesHandler,
        HeaderCheck.Holder {
  private static final long serialVersionUID = 1L;

  private String recipe = "";
  private String columns = "";
  private boolean ordinal;
  private boolean refusesUnseen;

  /** The header of the rows that the bins are for. Both are null while it waits for such rows. */
  private Instances trained;

  private Bins bins;

  /** Null unless Weka's command line has read the model from a file with a SavedHeader. */
  private transient HeaderCheck headerCheck;

  /** Makes it ready to use, with the two lists that ApplyCuts describes. Internal. */
  public void adopt(Instances header, String cuts, String moreBins) throws Exception {
    setInputFormat(header);
    use(header.stringFreeStructure(), new Bins(cuts, moreBins, header));
    m_FirstBatchDone = true;
  }

  /** Whether a label that training lacked is an error, or else is missing. Internal. */
  public void refuseUnseen(boolean refuses) {
    refusesUnseen = refuses;
  }

  /** Has later rows checked against the header. Internal. */
  @Override
  public void checkRows(HeaderCheck check) {
    headerCheck = check;
  }

  /** Returns whether it can fit its bins again. Without, it only finds the columns. Internal. */
  public boolean hasRecipe() {
    return !recipe.isEmpty();
  }

  /** Returns the fitted bins. Internal. */
  public Bins bins() {
    return bins;
  }

  /** The cuts of the attribute at this index, from 0, or null if it has none. */
  public double[] getCutPoints(int attributeIndex) {
    return bins == null ? null : bins.cutPoints(attributeIndex);
  }

  @Override
  public boolean setInputFormat(Instances header) throws Exception {
    super.setInputFormat(header);
    trained = null;
    bins = null;
    headerCheck = null;
    PendingRows.of(this).clear();
    return false;
  }

  @Override
  public boolean input(Instance row) {
    if (bins == null) {
      bufferInput(row);
      return false;
    }
    if (headerCheck != null) {
      headerCheck.require(row.dataset());
    }
    PendingRows.of(this).add(binned(row));
    return true;
  }

  @Override
  public boolean batchFinished() throws Exception {
    if (bins == null) {
      Instances given = getInputFormat();
      Instances rows = toLearnFrom(given);
      Bins fitted = hasRecipe() ? fit(rows) : new Bins("", "", rows);
      use(rows.stringFreeStructure(), fitted);
      given.forEach(row -> PendingRows.of(this).add(binned(row)));
      flushInput();
      m_FirstBatchDone = true;
    }
    return PendingRows.of(this).finishBatch();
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
    return PendingRows.of(this).size();
  }

  private void use(Instances header, Bins fitted) {
    bins = fitted;
    setOutputFormat(bins.outputFormat(header, ordinal));
    trained = header;
    for (int index = 0; index < header.numAttributes(); index++) {
      if (header.attribute(index).isString()) { // Matching then stores texts where they belong.
        trained.replaceAttributeAt(outputFormatPeek().attribute(index), index);
      }
    }
  }

  private Instance binned(Instance row) {
    double[] values = Matching.values(row, trained, refusesUnseen);
    Instance binned = bins.apply(new DenseInstance(row.weight(), values));
    Instance result = row instanceof SparseInstance ? new SparseInstance(binned) : binned;
    result.setDataset(outputFormatPeek());
    return result;
  }

  /** Columns that the first fit left out stay out, unless the rows are of another table. */
  private Instances toLearnFrom(Instances given) {
    Instances rows = new Instances(Dates.moved(given, Dates.utcHeader(given)));
    rows.setClass(Matching.classOf(rows, "class"));
    Set<String> wanted =
        Arrays.stream(columns.split(","))
            .map(name -> URLDecoder.decode(name, StandardCharsets.UTF_8))
            .collect(Collectors.toSet());
    if (wanted.stream().allMatch(name -> rows.attribute(name) != null)) {
      for (int index = rows.numAttributes() - 1; index >= 0; index--) {
        if (index != rows.classIndex() && !wanted.contains(rows.attribute(index).name())) {
          rows.deleteAttributeAt(index);
        }
      }
    }
    return rows;
  }

  private Bins fit(Instances rows) throws Exception {
    List<Attribute> sent = new ArrayList<>();
    for (int index = 0; index < rows.numAttributes(); index++) {
      if (rows.attribute(index).isNominal() || rows.attribute(index).isNumeric()) {
        sent.add(rows.attribute(index));
      }
    }
    return Fitting.fit(rows, sent, List.of("--recipe", recipe, columns), "");
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enable(Capabilities.Capability.NO_CLASS);
    return capabilities;
  }

  public String globalInfo() {
    return "Bins that were fitted in Python. Training it again fits new bins with the same "
        + "options, which needs Python with pyweka-lpdisc. To set options here, use LPDiscretize.";
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\tHow to fit. Written by lpdisc.", "recipe", 1, "-recipe <text>"));
    options.add(new Option("\tURL-encoded names to keep.", "columns", 1, "-columns <list>"));
    options.add(new Option("\tGive interval numbers.", "ordinal", 0, "-ordinal"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    recipe = Utils.getOption("recipe", options);
    columns = Utils.getOption("columns", options);
    ordinal = Utils.getFlag("ordinal", options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    // Weka leaves an empty word out of a command line, which would part a flag from its value.
    List<String> options = new ArrayList<>(hasRecipe() ? List.of("-recipe", recipe) : List.of());
    options.addAll(columns.isEmpty() ? List.of() : List.of("-columns", columns));
    if (ordinal) {
      options.add("-ordinal");
    }
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }
}
