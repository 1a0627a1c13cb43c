package lpdisc;

import java.text.ParseException;
import java.util.Collections;
import java.util.List;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Finds the columns and labels of training in other rows, by name. Internal. */
public final class Matching {
  private Matching() {}

  /** The row's values in the order, the labels and the time zones of the training header. */
  public static double[] values(Instance row, Instances trained, boolean refusesUnseen) {
    if (row.dataset() == null) {
      return row.toDoubleArray();
    }
    Attribute[] sources = sources(row.dataset(), trained);
    double[] values = new double[sources.length];
    for (int index = 0; index < values.length; index++) {
      Attribute source = sources[index];
      Attribute wanted = trained.attribute(index);
      if (source == null || row.isMissing(source) || listsNoLabel(wanted)) {
        values[index] = Labels.ofNull(wanted);
      } else {
        values[index] = value(row, source, wanted, refusesUnseen);
      }
    }
    return values;
  }

  /**
   * Returns whether a nominal attribute has no label. Such an attribute takes every value as
   * missing.
   */
  static boolean listsNoLabel(Attribute attribute) {
    return attribute.isNominal() && attribute.numValues() == 0;
  }

  /** Returns for each attribute of training that of the rows. Only the class may be null. */
  private static Attribute[] sources(Instances rows, Instances trained) {
    Attribute[] sources = new Attribute[trained.numAttributes()];
    for (Attribute wanted : features(trained)) {
      sources[wanted.index()] = rows.attribute(wanted.name());
      if (sources[wanted.index()] == null) {
        return byPosition(rows, trained, wanted);
      }
    }
    Attribute target = classOf(rows, trained.classAttribute().name());
    Attribute namesake = trained.attribute(target.name());
    if (namesake == null || namesake.index() == trained.classIndex()) {
      sources[trained.classIndex()] = target;
    }
    return sources;
  }

  /** A model that was fitted on an array knows its columns only as x0, x1 and so on. */
  private static Attribute[] byPosition(Instances rows, Instances trained, Attribute absent) {
    List<Attribute> wanted = features(trained);
    boolean isUnnamed = wanted.stream().allMatch(each -> each.name().matches("x\\d+"));
    if (!isUnnamed || rows.numAttributes() != trained.numAttributes()) {
      throw new IllegalArgumentException(
          "The rows lack the column '" + absent.name() + "', which the training data had");
    }
    Attribute[] sources = new Attribute[trained.numAttributes()];
    Attribute target = classOf(rows, trained.classAttribute().name());
    sources[trained.classIndex()] = target;
    for (int at = 0; at < wanted.size(); at++) {
      sources[wanted.get(at).index()] = rows.attribute(at < target.index() ? at : at + 1);
    }
    return sources;
  }

  /** The one that is set, or else the one of this name, or else the last. */
  public static Attribute classOf(Instances rows, String name) {
    if (rows.classIndex() >= 0) {
      return rows.classAttribute();
    }
    Attribute named = rows.attribute(name);
    return named == null ? rows.attribute(rows.numAttributes() - 1) : named;
  }

  private static double value(Instance row, Attribute from, Attribute to, boolean refusesUnseen) {
    if (from.isNumeric() && to.isNumeric()) {
      return to.isDate() ? Dates.moved(row.value(from), from, to) : row.value(from);
    }
    boolean isNumber = from.type() == Attribute.NUMERIC;
    String text = isNumber ? Units.text(from, row.value(from)) : text(row, from);
    if (to.isString()) {
      return to.addStringValue(text);
    }
    if (!to.isNominal()) {
      return number(text, to);
    }
    int number = Labels.numberOf(text, to);
    if (number < 0 && Labels.meansNull(text, to)) {
      return Labels.ofNull(to);
    }
    if (number < 0 && refusesUnseen) {
      throw new IllegalArgumentException(
          "The column '" + to.name() + "' has a label unseen in training: '" + text + "'");
    }
    return number < 0 ? Utils.missingValue() : number;
  }

  /** The format of a date keeps state, so threads must take turns with it. */
  private static String text(Instance row, Attribute from) {
    synchronized (from) {
      return row.stringValue(from);
    }
  }

  private static double number(String text, Attribute to) {
    try {
      synchronized (to) {
        return to.isDate() ? to.parseDate(text) : Double.parseDouble(text);
      }
    } catch (NumberFormatException | ParseException unreadable) {
      if (Units.isBlank(to)) {
        return Utils.missingValue();
      }
      throw new IllegalArgumentException(
          "The column '" + to.name() + "' was " + Attribute.typeToString(to) + " in training, "
              + "and now has '" + text + "'");
    }
  }

  private static List<Attribute> features(Instances rows) {
    return Collections.list(rows.enumerateAttributes());
  }
}
