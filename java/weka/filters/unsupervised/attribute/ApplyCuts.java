package weka.filters.unsupervised.attribute;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import lpdisc.BinNumbers;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;
import weka.filters.SimpleStreamFilter;
import weka.filters.UnsupervisedFilter;

/** Discretizes at given cuts, so that a model takes raw rows and needs no Python. */
public class ApplyCuts extends SimpleStreamFilter
    implements UnsupervisedFilter, WeightedInstancesHandler, WeightedAttributesHandler {
  private static final long serialVersionUID = 1L;

  private String cuts = "";
  private boolean ordinal;

  /** Parsed cuts by attribute index; null for an attribute that passes through. */
  private double[][] thresholds;

  /** The cuts behind an attribute of interval numbers, or null for any other. Internal. */
  public static String[] cutsOf(Attribute attribute) {
    return BinNumbers.cutsOf(attribute);
  }

  @Override
  protected Instances determineOutputFormat(Instances input) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int index = 0; index < input.numAttributes(); index++) {
      attributes.add((Attribute) input.attribute(index).copy());
    }
    thresholds = new double[input.numAttributes()][];
    for (String entry : split(cuts, ";")) {
      String[] parts = entry.split(":", -1);
      int index = parts.length == 2 ? Integer.parseInt(parts[0].trim()) - 1 : -1;
      if (index < 0 || index >= attributes.size() || !attributes.get(index).isNumeric()) {
        throw new IllegalArgumentException("'" + entry + "' does not cut a numeric attribute");
      }
      String[] texts = split(parts[1], ",");
      thresholds[index] = ascending(texts);
      attributes.set(index, intervals(input.attribute(index).name(), texts));
      attributes.get(index).setWeight(input.attribute(index).weight());
    }
    Instances output = new Instances(input.relationName(), attributes, 0);
    output.setClassIndex(input.classIndex());
    return output;
  }

  private Attribute intervals(String name, String[] texts) {
    if (ordinal) {
      return BinNumbers.attribute(name, List.of(texts));
    }
    List<String> labels = new ArrayList<>();
    String lower = "-inf";
    for (String upper : texts) {
      labels.add("(" + lower + "-" + upper + "]");
      lower = upper;
    }
    labels.add(texts.length == 0 ? "All" : "(" + lower + "-inf)");
    return new Attribute(name, labels);
  }

  @Override
  protected Instance process(Instance row) {
    double[] values = row.toDoubleArray();
    for (int index = 0; index < values.length; index++) {
      if (thresholds[index] != null && !row.isMissing(index)) {
        // Adding zero turns -0.0, which binarySearch puts below 0.0, into 0.0.
        int found = Arrays.binarySearch(thresholds[index], values[index] + 0.0);
        values[index] = found >= 0 ? found : -found - 1;
      }
    }
    Instance result = new DenseInstance(row.weight(), values);
    copyValues(result, false, row.dataset(), outputFormatPeek());
    return result;
  }

  private static double[] ascending(String[] texts) {
    double[] values = Arrays.stream(texts).mapToDouble(t -> Double.parseDouble(t) + 0.0).toArray();
    if (!Arrays.equals(values, Arrays.stream(values).sorted().distinct().toArray())) {
      throw new IllegalArgumentException("Cuts must ascend: " + String.join(",", texts));
    }
    return values;
  }

  private static String[] split(String text, String separator) {
    return text.isBlank() ? new String[0] : text.trim().split("\\s*" + separator + "\\s*");
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = new Capabilities(this);
    capabilities.enableAll();
    capabilities.setMinimumNumberInstances(0);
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

  public boolean getOrdinal() {
    return ordinal;
  }

  public void setOrdinal(boolean ordinal) {
    this.ordinal = ordinal;
  }

  public String ordinalTipText() {
    return "Give interval numbers (dynamic mode) instead of nominal intervals (static mode).";
  }

  @Override
  public String globalInfo() {
    return "Discretizes at the given cuts. A value equal to a cut goes to the lower interval.";
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + cutsTipText(), "cuts", 1, "-cuts <list>"));
    options.add(new Option("\t" + ordinalTipText(), "ordinal", 0, "-ordinal"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    cuts = Utils.getOption("cuts", options);
    ordinal = Utils.getFlag("ordinal", options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>(Arrays.asList(super.getOptions()));
    Collections.addAll(options, "-cuts", cuts);
    if (ordinal) {
      options.add("-ordinal");
    }
    return options.toArray(new String[0]);
  }

  public static void main(String[] args) {
    runFilter(new ApplyCuts(), args);
  }
}
