package weka.filters.supervised.attribute;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import weka.core.Option;
import weka.core.Utils;

/** The options that go to Python, which checks them. Saved models hold these names. */
enum CuttingOption {
  // The build writes a constant here for each option in options.py.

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
      return takeFlags(options);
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

  /** A flag may be followed by a word, as in -missing-bin nearest. */
  private String takeFlags(String[] options) throws Exception {
    List<String> entries = new ArrayList<>();
    for (int at; (at = Utils.getOptionPos(flag(), options)) >= 0; ) {
      boolean hasWord =
          at + 1 < options.length && options[at + 1].matches("(.*=)?(nearest|true|false)");
      entries.add(hasWord ? options[at + 1] : "true");
      Arrays.fill(options, at, at + (hasWord ? 2 : 1), "");
    }
    return Utils.joinOptions(entries.toArray(new String[0]));
  }

  /** The words that set this value: with one dash for Weka, or with two for Python. */
  List<String> words(String dashes, String value) {
    if (value.isEmpty() || (kind == Kind.FLAG && value.equals("true"))) {
      return value.isEmpty() ? List.of() : List.of(dashes + flag());
    }
    List<String> words = new ArrayList<>();
    for (String entry : kind != Kind.ONE ? entries(value) : new String[] {value}) {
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
