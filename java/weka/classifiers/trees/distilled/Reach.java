package weka.classifiers.trees.distilled;

import java.util.ArrayList;
import java.util.List;
import lpdisc.Units;
import weka.core.Attribute;
import weka.core.Utils;

/** The values of one attribute that get as far as a node. A branch's text names only those. */
final class Reach {
  private final Attribute attribute;

  /** Null for numbers. */
  private final boolean[] labels;

  private final boolean hasMissing;

  private Reach(Attribute attribute, boolean[] labels, boolean hasMissing) {
    this.attribute = attribute;
    this.labels = labels;
    this.hasMissing = hasMissing;
  }

  static Reach all(Attribute attribute) {
    boolean[] labels = attribute.isNominal() ? new boolean[attribute.numValues()] : null;
    for (int label = 0; label < attribute.numValues(); label++) {
      labels[label] = true;
    }
    return new Reach(attribute, labels, true);
  }

  Reach through(DistilledSplit split, int branch) {
    boolean[] taken = split.labelsOf(branch);
    for (int label = 0; label < attribute.numValues(); label++) {
      taken[label] &= labels[label];
    }
    return new Reach(attribute, taken, hasMissing && split.missingBranch == branch);
  }

  /** Such as "> 30 or missing", or "in {red, blue}". */
  String text(DistilledSplit split, int branch) {
    Reach taken = through(split, branch);
    String values;
    if (labels == null) {
      values = numberText(split.threshold, branch);
    } else {
      values = labelText(taken.names(), through(split, 1 - branch).names());
    }
    if (values.isEmpty()) {
      return "is missing";
    }
    return taken.hasMissing ? values + " or missing" : values;
  }

  private String numberText(double threshold, int branch) {
    if (threshold == Double.POSITIVE_INFINITY) {
      return branch == 0 ? "is not missing" : "";
    }
    return (branch == 0 ? "<= " : "> ") + Units.text(attribute, threshold);
  }

  /** It names the labels that it takes or those that it refuses, whichever are fewer. */
  private static String labelText(List<String> taken, List<String> refused) {
    if (taken.isEmpty()) {
      return "";
    }
    if (refused.isEmpty()) {
      return "is not missing";
    }
    if (refused.size() < taken.size()) {
      return refused.size() == 1 ? "!= " + refused.get(0) : "not in " + asSet(refused);
    }
    return taken.size() == 1 ? "= " + taken.get(0) : "in " + asSet(taken);
  }

  private static String asSet(List<String> names) {
    List<String> members = new ArrayList<>();
    for (String name : names) {
      members.add(name.matches("[^,{}']+") ? name : Utils.quote(name));
    }
    return "{" + String.join(", ", members) + "}";
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    for (int label = 0; label < labels.length; label++) {
      if (labels[label]) {
        names.add(attribute.value(label));
      }
    }
    return names;
  }
}
