package weka.filters.supervised.attribute;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import weka.core.Option;
import weka.core.Utils;

/** The options that go to Python, which checks them. Saved models hold these names. */
enum CuttingOption {
  INTERVALS(
      Kind.ONE, "joint",
      "The size rule (joint, auto or effcami), a number of intervals, or one for each "
          + "attribute."),
  OBJECTIVE(
      Kind.ONE, "cami",
      "What the cuts optimise: cami or inconsistency."),
  MAX_INTERVALS(
      Kind.ONE, "10",
      "The largest number of intervals that a size rule considers."),
  SOLVER(
      Kind.ONE, "network",
      "network, or highs for small data. Both find the same cuts."),
  MIN_INTERVAL_SIZE(
      Kind.LIST, "",
      "The fewest rows in an interval, or a fraction below 1: 20, or age=0.05."),
  FORCED_CUTS(
      Kind.LIST, "",
      "Cuts that must be present, such as age=18,65."),
  RESOLUTION(
      Kind.LIST, "",
      "Cut only at multiples of this: 0.5, or income=1000."),
  RELATIVE_WEIGHTS(
      Kind.FLAG, "",
      "The weights are not counts of rows, and are scaled first."),
  TREND(
      Kind.LIST, "",
      "With two classes: increasing, decreasing, monotone, peak or valley; or age=peak."),
  POS_LABEL(
      Kind.ONE, "",
      "The class whose rate a trend is about. By default, the last in sorted order."),
  MISSING_BIN(
      Kind.FLAG, "",
      "Give missing values a bin of their own."),
  SPECIAL_VALUES(
      Kind.LIST, "",
      "Codes that each get a bin of their own, such as months=-9,-8."),
  GROUP_LABELS(
      Kind.FLAG, "",
      "Also merge the labels of the nominal attributes in the range into groups.");

  /** A list is given by repeating the option, and is held with spaces between its entries. */
  private enum Kind {
    FLAG,
    ONE,
    LIST
  }

  private final Kind kind;
  final String preset;
  final String help;

  CuttingOption(Kind kind, String preset, String help) {
    this.kind = kind;
    this.preset = preset;
    this.help = help;
  }

  String flag() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Option described() {
    String note = kind == Kind.LIST ? "\n\t(may be repeated)" : "";
    note = preset.isEmpty() ? note : "\n\t(default " + preset + ")";
    return kind == Kind.FLAG
        ? new Option("\t" + help, flag(), 0, "-" + flag())
        : new Option("\t" + help + note, flag(), 1, "-" + flag() + " <value>");
  }

  String takeFrom(String[] options) throws Exception {
    if (kind == Kind.FLAG) {
      return Utils.getFlag(flag(), options) ? "true" : "";
    }
    List<String> entries = new ArrayList<>();
    while (Utils.getOptionPos(flag(), options) >= 0) {
      entries.add(Utils.getOption(flag(), options));
    }
    if (kind == Kind.LIST) {
      return Utils.joinOptions(entries.toArray(new String[0]));
    }
    return entries.isEmpty() ? preset : entries.get(entries.size() - 1);
  }

  /** The words that set this value: with one dash for Weka, or with two for Python. */
  List<String> words(String dashes, String value) {
    if (value.isEmpty() || kind == Kind.FLAG) {
      return value.isEmpty() ? List.of() : List.of(dashes + flag());
    }
    List<String> words = new ArrayList<>();
    for (String entry : kind == Kind.LIST ? entries(value) : new String[] {value}) {
      words.addAll(List.of(dashes + flag(), entry));
    }
    return words;
  }

  private static String[] entries(String list) {
    try {
      return Utils.splitOptions(list);
    } catch (Exception openQuote) {
      return new String[] {list}; // Python will say what is wrong with it
    }
  }
}
