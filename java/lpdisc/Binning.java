package lpdisc;

import java.io.Serializable;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import lpdisc.BinNumbers.Extra;
import weka.core.Attribute;

/** The bins of one attribute. Saved models hold these fields: never rename one. */
final class Binning implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String[] cutTexts;
  private final double[] cuts;
  private String[] labels;
  private double[] special = {};
  private int[] groups = {};
  private boolean missingBin;

  /** The bin of each special value and then of missing values, or null if they follow in order. */
  private int[] otherBins;

  Binning(String[] cutTexts) {
    this.cutTexts = cutTexts;
    cuts = numbers(cutTexts);
    if (!Arrays.equals(cuts, Arrays.stream(cuts).sorted().distinct().toArray())) {
      throw new IllegalArgumentException("Cuts must ascend: " + String.join(",", cutTexts));
    }
    List<String> intervals = new ArrayList<>();
    String lower = "-inf";
    for (String upper : cutTexts) {
      intervals.add("(" + lower + "-" + upper + "]");
      lower = upper;
    }
    intervals.add(cuts.length == 0 ? "All" : "(" + lower + "-inf)");
    labels = intervals.toArray(new String[0]);
  }

  /** The labels name all the bins. One more than the other bins need is that of missing values. */
  void extend(String[] specialValues, String[] groupOfLabel, String[] encodedLabels) {
    special = numbers(specialValues);
    groups = Arrays.stream(groupOfLabel).mapToInt(Integer::parseInt).toArray();
    labels =
        Arrays.stream(encodedLabels)
            .map(label -> URLDecoder.decode(label, StandardCharsets.UTF_8))
            .toArray(String[]::new);
    int ordinary = Arrays.stream(groups).max().orElse(cuts.length) + 1;
    missingBin = labels.length > ordinary + special.length;
  }

  void setOtherBins(String[] numbers) {
    otherBins = Arrays.stream(numbers).mapToInt(Integer::parseInt).toArray();
  }

  double[] cutPoints() {
    return cuts.length == 0 ? null : cuts.clone();
  }

  double[] specialValues() {
    return special.clone();
  }

  boolean fits(Attribute input) {
    return input.isNominal() ? groups.length == input.numValues() || hasMoreLabels(input) : input.isNumeric();
  }

  /**
   * Returns whether the bins know more labels than this attribute. Fixed groups may name labels
   * that Weka's header lacks. They come last.
   */
  private boolean hasMoreLabels(Attribute input) {
    return otherBins != null && groups.length > input.numValues();
  }

  /** Groups of labels have no order that a rule could print, so they are always nominal. */
  Attribute output(Attribute input, boolean ordinal) {
    Attribute output;
    if (ordinal && input.isNumeric()) {
      output = BinNumbers.ofIntervals(input.name(), cutsInUnits(input), extras(input));
    } else {
      List<String> contents = input.isNumeric() ? intervalContents(input) : groupContents(input);
      output = BinNumbers.ofLabels(input.name(), List.of(labels), contents);
    }
    output.setWeight(input.weight());
    return output;
  }

  private List<String> cutsInUnits(Attribute input) {
    if (!Units.isTime(input)) {
      return List.of(cutTexts);
    }
    return Arrays.stream(cuts).mapToObj(cut -> Units.text(input, cut)).collect(Collectors.toList());
  }

  private List<Extra> extras(Attribute input) {
    List<Extra> extras = new ArrayList<>();
    for (double value : special) {
      extras.add(new Extra(Units.text(input, value), (int) binOf(value), intervalOf(value)));
    }
    if (!Double.isNaN(binOf(Double.NaN))) {
      extras.add(new Extra("", (int) binOf(Double.NaN), -1));
    }
    return extras;
  }

  /** A special bin's label need not name its values, nor an interval's say that it lacks them. */
  private List<String> intervalContents(Attribute input) {
    List<String> contents = new ArrayList<>();
    for (int bin = 0; bin < labels.length; bin++) {
      List<String> members = new ArrayList<>();
      List<String> exceptions = new ArrayList<>();
      if (bin <= cuts.length) {
        members.add(labels[bin].replace(" or Missing", ""));
      }
      for (Extra extra : extras(input)) {
        if (extra.bin == bin) {
          members.add(extra.text.isEmpty() ? "missing" : extra.text);
        } else if (extra.interval == bin) {
          exceptions.add(", except " + extra.text);
        }
      }
      contents.add(String.join(" or ", members) + String.join("", exceptions));
    }
    return contents;
  }

  /** A large group's label names only a few of its members. */
  private List<String> groupContents(Attribute input) {
    List<List<String>> members = new ArrayList<>();
    Arrays.stream(labels).forEach(label -> members.add(new ArrayList<>()));
    for (int label = 0; label < input.numValues(); label++) {
      members.get(groups[label]).add(input.value(label));
    }
    List<String> contents = new ArrayList<>();
    for (int bin = 0; bin < labels.length; bin++) {
      String content = members.get(bin).stream().sorted().collect(Collectors.joining("|"));
      if (binOf(Double.NaN) == bin) {
        content = members.get(bin).isEmpty() ? "missing" : content + " or missing";
      } else if (members.get(bin).isEmpty()) {
        content = labels[bin];
      }
      contents.add(content);
    }
    return contents;
  }

  double binOf(double value) {
    if (Double.isNaN(value)) {
      int bin = otherBins != null ? otherBins[special.length] : missingBin ? labels.length - 1 : -1;
      return bin < 0 ? value : bin;
    }
    if (groups.length > 0) {
      return groups[(int) value];
    }
    for (int at = 0; at < special.length; at++) {
      if (special[at] == value) {
        return otherBins != null ? otherBins[at] : cuts.length + 1 + at;
      }
    }
    return intervalOf(value);
  }

  private int intervalOf(double value) {
    int found = Arrays.binarySearch(cuts, value + 0.0);
    return found >= 0 ? found : -found - 1;
  }

  /**
   * Returns the numbers that these texts spell. Adding zero turns -0.0, which binarySearch puts
   * below 0.0, into 0.0.
   */
  private static double[] numbers(String[] texts) {
    return Arrays.stream(texts).mapToDouble(text -> Double.parseDouble(text) + 0.0).toArray();
  }
}
