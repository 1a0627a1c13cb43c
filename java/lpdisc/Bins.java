package lpdisc;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Puts rows into bins, for all our filters. Internal. Saved models hold these fields. */
public final class Bins implements Serializable {
  private static final long serialVersionUID = 1L;

  /** By attribute index; null for an attribute that passes through. */
  private final Binning[] binnings;

  /** Reads the bins from the two lists that ApplyCuts describes. */
  public Bins(String cuts, String more, Instances input) {
    binnings = new Binning[input.numAttributes()];
    for (String entry : split(cuts, ";")) {
      String[] parts = entry.split(":", -1);
      int index = index(parts, 2);
      binnings[index] = new Binning(split(parts[1], ","));
    }
    for (String entry : split(more, ";")) {
      String[] parts = entry.split(":", -1);
      int index = index(parts, parts.length == 5 ? 5 : 4);
      binnings[index] = binnings[index] == null ? new Binning(new String[0]) : binnings[index];
      binnings[index].extend(split(parts[1], ","), split(parts[2], ","), parts[3].split(",", -1));
      if (parts.length == 5) {
        binnings[index].setOtherBins(split(parts[4], ","));
      }
    }
    for (int index = 0; index < binnings.length; index++) {
      if (binnings[index] != null && !binnings[index].fits(input.attribute(index))) {
        throw new IllegalArgumentException(
            "Entry " + (index + 1) + " does not cut a numeric attribute or group a nominal one");
      }
    }
  }

  public Instances outputFormat(Instances input, boolean ordinal) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int index = 0; index < binnings.length; index++) {
      Attribute old = input.attribute(index);
      Binning own = binnings[index];
      attributes.add(own == null ? (Attribute) old.copy() : own.output(old, ordinal));
    }
    Instances output = new Instances(input.relationName(), attributes, 0);
    output.setClassIndex(input.classIndex());
    return output;
  }

  public double[] cutPoints(int index) {
    return binnings[index] == null ? null : binnings[index].cutPoints();
  }

  public boolean hasBins(int index) {
    return binnings[index] != null;
  }

  public double[] specialValues(int index) {
    return binnings[index].specialValues();
  }

  /** The bin of each value or label number, or NaN if it has none. */
  public double[] binsOf(int index, double[] values) {
    return Arrays.stream(values).map(binnings[index]::binOf).toArray();
  }

  public Instance apply(Instance row) {
    double[] values = row.toDoubleArray();
    for (int index = 0; index < values.length; index++) {
      if (binnings[index] != null) {
        values[index] = binnings[index].binOf(values[index]);
      }
    }
    return row instanceof SparseInstance
        ? new SparseInstance(row.weight(), values)
        : new DenseInstance(row.weight(), values);
  }

  private int index(String[] parts, int expected) {
    int index = parts.length == expected ? Integer.parseInt(parts[0].trim()) - 1 : -1;
    if (index < 0 || index >= binnings.length) {
      throw new IllegalArgumentException(
          "'" + String.join(":", parts) + "' does not cut a numeric attribute");
    }
    return index;
  }

  private static String[] split(String text, String separator) {
    return text.isBlank() ? new String[0] : text.trim().split("\\s*" + separator + "\\s*");
  }
}
