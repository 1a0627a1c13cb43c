package lpdisc;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;

/** Finds the label that a text stands for, by the rule of table/labels.py. Internal. */
public final class Labels {
  private static final String NULL_LABEL_KEY = "lpdisc.nullLabel";
  private static final String NULL_TEXTS_KEY = "lpdisc.nullTexts";

  private static final String SPACES = "[\\t-\\r \\u00a0\\u202f\\u3000]+";
  private static final Pattern NO_PART = Pattern.compile("^" + SPACES + "|" + SPACES + "$|\\r(\\n)");
  private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+[.]?\\d*|[.]\\d+)(e[+-]?\\d{1,3})?");
  private static final Pattern LONG_INTEGER = Pattern.compile("^(-?[1-9]\\d{15,})[.]0$");
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)"
              + "(?:[ t](\\d\\d:\\d\\d)(?::(\\d\\d)(?:[.]000|[.]000000|z|[+]00|[+]00:00)?)?)?");

  private Labels() {}

  /** The number of the label that is spelled the same, or else of the only one with its key, or -1. */
  public static int numberOf(String text, Attribute nominal) {
    int found = nominal.indexOfValue(text);
    if (found >= 0) {
      return found;
    }
    List<String> keys =
        Arrays.stream(Bulk.values(nominal)).map(Labels::key).collect(Collectors.toList());
    found = keys.indexOf(key(text));
    return found == keys.lastIndexOf(key(text)) ? found : -1;
  }

  /** A copy in which a missing value, and each of these texts, gets a label such as NA. */
  public static Attribute withNullLabel(Attribute nominal, String label, String[] texts) {
    Map<String, String> notes =
        Map.of(NULL_LABEL_KEY, label, NULL_TEXTS_KEY, String.join("\0", texts));
    return new Attribute(nominal.name(), List.of(Bulk.values(nominal)), Notes.of(notes));
  }

  public static boolean hasNullLabel(Instances header) {
    return Collections.list(header.enumerateAttributes()).stream()
        .anyMatch(attribute -> !Utils.isMissingValue(ofNull(attribute)));
  }

  /** What a missing value becomes. */
  static double ofNull(Attribute attribute) {
    String label = attribute.isNominal() ? Notes.read(attribute, NULL_LABEL_KEY) : null;
    return label == null ? Utils.missingValue() : attribute.indexOfValue(label);
  }

  /** Returns whether the text stands for a null. None is a null, but none is an ordinary word. */
  static boolean meansNull(String text, Attribute nominal) {
    String texts = Notes.read(nominal, NULL_TEXTS_KEY);
    return texts != null
        && Arrays.stream(texts.split("\0", -1))
            .anyMatch(each -> each.equals("None") ? each.equals(text) : key(each).equals(key(text)));
  }

  /** What is left of a label without its spelling. */
  private static String key(String label) {
    String bare = NO_PART.matcher(label).replaceAll("$1");
    String text = Normalizer.normalize(bare, Normalizer.Form.NFD).toLowerCase(Locale.ROOT);
    if (text.equals("true") || text.equals("false")) {
      text = text.equals("true") ? "1" : "0";
    }
    if (NUMBER.matcher(text).matches() && Math.abs(Double.parseDouble(text)) < 0x1p53) {
      return Double.toString(Double.parseDouble(text) + 0.0);
    }
    Matcher time = TIME.matcher(text);
    if (time.matches()) {
      String minute = Objects.toString(time.group(2), "00:00");
      return time.group(1) + " " + minute + ":" + Objects.toString(time.group(3), "00");
    }
    return LONG_INTEGER.matcher(text).replaceAll("$1");
  }
}
