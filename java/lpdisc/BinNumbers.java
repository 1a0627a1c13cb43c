package lpdisc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** An attribute of bins carries what they hold, so that a tree can print that. Internal. */
public final class BinNumbers {
  private static final String CUTS_KEY = "lpdisc.cuts";
  private static final String EXTRAS_KEY = "lpdisc.extras";
  private static final String VALUES_KEY = "lpdisc.values";
  private static final String CONTENT_KEY = "lpdisc.content.";

  /** Each filter adds its name to the relation's. These attribute filters change no value. */
  private static final Pattern LATER_FILTER =
      Pattern.compile(
          "\\.attribute\\.(?!ApplyCuts|LPDiscretize|FittedCuts|Remove|Reorder|Rename"
              + "|AttributeSelection|ClassAssigner)(?!.*(ApplyCuts|LPDiscretize|FittedCuts))");

  private BinNumbers() {}

  /** A special value or the missing value, whose bin the cuts do not decide. */
  static final class Extra {
    /** Empty for the missing value. */
    final String text;

    final int bin;

    /** The interval in which the value lies, or -1. */
    final int interval;

    Extra(String text, int bin, int interval) {
      this.text = text;
      this.bin = bin;
      this.interval = interval;
    }
  }

  /**
   * Returns a numeric attribute that stands for bins. Its values number the intervals between the
   * cuts, and then any further bins.
   */
  static Attribute ofIntervals(String name, List<String> cuts, List<Extra> extras) {
    String listed =
        extras.stream()
            .map(extra -> extra.text + "|" + extra.bin + "|" + extra.interval)
            .collect(Collectors.joining(","));
    Map<String, String> notes = Map.of(CUTS_KEY, String.join(",", cuts), EXTRAS_KEY, listed);
    return new Attribute(name, Notes.of(notes));
  }

  /** A label for each bin. The contents say in full what the labels only name. */
  static Attribute ofLabels(String name, List<String> labels, List<String> contents) {
    if (contents.equals(labels) || new HashSet<>(contents).size() < contents.size()) {
      return new Attribute(name, labels);
    }
    Map<String, String> notes = new HashMap<>();
    for (int bin = 0; bin < labels.size(); bin++) {
      notes.put(CONTENT_KEY + labels.get(bin), contents.get(bin));
    }
    return new Attribute(name, labels, Notes.of(notes));
  }

  /** Returns an attribute with any number for each bin, such as its weight of evidence. */
  public static Attribute ofValues(Attribute bins, double[] values) {
    List<String> contents = contentsOf(bins);
    Map<String, String> notes = new HashMap<>();
    for (int bin = 0; bin < values.length; bin++) {
      notes.merge(VALUES_KEY, Double.toString(values[bin]), (list, next) -> list + "," + next);
      notes.put(CONTENT_KEY + bin, contents.get(bin));
    }
    return new Attribute(bins.name(), Notes.of(notes));
  }

  /** The cuts behind an attribute from {@code ofIntervals}, or null for any other. */
  public static String[] cutsOf(Attribute attribute) {
    return listed(attribute, CUTS_KEY);
  }

  /** The bins of an attribute from {@code ofIntervals} are below this. It is 0 for any other. */
  public static int mostBins(Attribute attribute) {
    String[] cuts = cutsOf(attribute);
    return cuts == null ? 0 : cuts.length + 1 + extrasOf(attribute).size();
  }

  static List<Extra> extrasOf(Attribute attribute) {
    List<Extra> extras = new ArrayList<>();
    String[] entries = listed(attribute, EXTRAS_KEY);
    for (String entry : entries == null ? new String[0] : entries) {
      String[] parts = entry.split("\\|");
      extras.add(new Extra(parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
    }
    return extras;
  }

  /** Returns the numbers of an attribute from {@code ofValues}, or null for any other. */
  static double[] valuesOf(Attribute attribute) {
    String[] texts = listed(attribute, VALUES_KEY);
    return texts == null ? null : Arrays.stream(texts).mapToDouble(Double::parseDouble).toArray();
  }

  static String contentOf(Attribute attribute, int bin) {
    return Notes.read(attribute, CONTENT_KEY + bin);
  }

  /** The rows under the attributes that a tree should print. */
  public static Instances forPrinting(Instances rows) {
    boolean isFiltered = LATER_FILTER.matcher(rows.relationName()).find();
    ArrayList<Attribute> attributes = new ArrayList<>();
    boolean anyChanged = false;
    for (int index = 0; index < rows.numAttributes(); index++) {
      Attribute printed = forPrinting(rows, rows.attribute(index), isFiltered);
      anyChanged |= printed != rows.attribute(index);
      attributes.add((Attribute) printed.copy());
    }
    if (!anyChanged) {
      return rows;
    }
    Instances result = new Instances(rows.relationName(), attributes, rows.size());
    result.setClassIndex(rows.classIndex());
    result.addAll(rows);
    return result;
  }

  private static Attribute forPrinting(Instances rows, Attribute attribute, boolean isFiltered) {
    if (attribute.isNominal()) {
      List<String> contents = contentsOf(attribute);
      boolean saysMore = !contents.equals(List.of(Bulk.values(attribute)));
      return saysMore ? new Attribute(attribute.name(), contents) : attribute;
    }
    // A filter such as Normalize changes the numbers and keeps the cuts, which are then wrong.
    boolean isStale = cutsOf(attribute) != null && (isFiltered || !areBins(rows, attribute));
    return isStale ? new Attribute(attribute.name()) : attribute;
  }

  private static List<String> contentsOf(Attribute nominal) {
    List<String> contents = new ArrayList<>();
    for (String label : Bulk.values(nominal)) {
      String content = Notes.read(nominal, CONTENT_KEY + label);
      contents.add(content == null ? label : content);
    }
    return contents;
  }

  private static boolean areBins(Instances rows, Attribute attribute) {
    int last = mostBins(attribute) - 1;
    for (Instance row : rows) {
      double value = row.value(attribute.index());
      if (value < 0 || value > last || value > (int) value) {
        return false;
      }
    }
    return true;
  }

  private static String[] listed(Attribute attribute, String key) {
    String list = Notes.read(attribute, key);
    if (list == null) {
      return null;
    }
    return list.isEmpty() ? new String[0] : list.split(",");
  }
}
