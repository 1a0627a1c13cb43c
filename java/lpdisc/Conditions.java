package lpdisc;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import lpdisc.BinNumbers.Extra;
import weka.core.Attribute;

/** What leads down a branch of a numeric split, in terms of the user's own values. Internal. */
public final class Conditions {
  private Conditions() {}

  /** The numbers above one end and up to the other. Saved models hold these fields. */
  public static final class Span implements Serializable {
    private static final long serialVersionUID = 1L;

    public static final Span ALL = new Span(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

    private final double above;
    private final double upTo;

    public Span(double above, double upTo) {
      this.above = above;
      this.upTo = upTo;
    }

    public Span within(Span other) {
      return new Span(Math.max(above, other.above), Math.min(upTo, other.upTo));
    }

    boolean has(double number) {
      return above < number && number <= upTo;
    }
  }

  /** Whether its numbers are the user's own values, and not bins, dates or durations. */
  public static boolean isPlainNumber(Attribute attribute) {
    return BinNumbers.valuesOf(attribute) == null
        && BinNumbers.cutsOf(attribute) == null
        && !Units.isTime(attribute);
  }

  /**
   * Returns the condition of a branch. Such as "> 29.5 or missing". Only the numbers in {@code
   * reach} get as far as the split.
   */
  public static String text(Attribute attribute, Span branch, Span reach) {
    List<String> alternatives;
    if (BinNumbers.valuesOf(attribute) != null) {
      alternatives = contents(attribute, branch.within(reach));
    } else if (BinNumbers.cutsOf(attribute) != null) {
      alternatives = intervalsAndExtras(attribute, branch, reach);
    } else {
      alternatives = List.of(rawRange(attribute, branch));
    }
    if (alternatives.isEmpty() && reach != Span.ALL) { // Pruning can leave a branch out of reach.
      return text(attribute, branch, Span.ALL);
    }
    String text = String.join(" or ", alternatives);
    return text.equals("missing") ? "is missing" : text;
  }

  private static String rawRange(Attribute attribute, Span branch) {
    List<String> bounds = new ArrayList<>();
    if (branch.above > Double.NEGATIVE_INFINITY || branch.upTo == Double.POSITIVE_INFINITY) {
      bounds.add("> " + Units.text(attribute, branch.above));
    }
    if (branch.upTo < Double.POSITIVE_INFINITY) {
      bounds.add("<= " + Units.text(attribute, branch.upTo));
    }
    return String.join(" and ", bounds);
  }

  private static List<String> contents(Attribute attribute, Span span) {
    double[] values = BinNumbers.valuesOf(attribute);
    List<String> contents = new ArrayList<>();
    for (int bin = 0; bin < values.length; bin++) {
      if (span.has(values[bin])) {
        contents.add((contents.isEmpty() ? "= " : "") + BinNumbers.contentOf(attribute, bin));
      }
    }
    return contents;
  }

  private static List<String> intervalsAndExtras(Attribute attribute, Span branch, Span reach) {
    List<String> alternatives = new ArrayList<>();
    Span reached = branch.within(reach);
    if (reached.above < BinNumbers.cutsOf(attribute).length) {
      alternatives.add(intervals(attribute, branch, reach));
    }
    for (Extra extra : BinNumbers.extrasOf(attribute)) {
      if (reached.has(extra.bin)) {
        alternatives.add(extra.text.isEmpty() ? "missing" : "= " + extra.text);
      }
    }
    return alternatives;
  }

  /**
   * Returns the condition of a branch on interval numbers, in real cuts. Interval n ends at cut n,
   * so "interval <= 1.5" and "interval <= 1" are both "<= cut 1".
   */
  private static String intervals(Attribute attribute, Span branch, Span reach) {
    String[] cuts = BinNumbers.cutsOf(attribute);
    boolean hasOwnBound = branch.above >= 0 || branch.upTo < cuts.length;
    Span printed = hasOwnBound ? branch : branch.within(reach);
    List<String> bounds = new ArrayList<>();
    if (printed.above >= 0) {
      bounds.add("> " + cuts[(int) printed.above]);
    }
    if (printed.upTo < cuts.length) {
      bounds.add("<= " + cuts[(int) printed.upTo]);
    }
    for (Extra extra : BinNumbers.extrasOf(attribute)) {
      boolean meetsBounds = !extra.text.isEmpty() && printed.has(extra.interval);
      if (meetsBounds && reach.has(extra.bin) && !branch.has(extra.bin)) {
        bounds.add("!= " + extra.text);
      }
    }
    return bounds.isEmpty() ? "is not missing" : String.join(" and ", bounds);
  }
}
