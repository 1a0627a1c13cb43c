package lpdisc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.ProtectedProperties;

/** An attribute of bin numbers carries its cuts, so that a tree can print them. Internal. */
public final class BinNumbers {
  private static final String CUTS_KEY = "lpdisc.cuts";

  /** Each filter adds its name to the relation's. These attribute filters change no value. */
  private static final Pattern LATER_FILTER =
      Pattern.compile(
          "\\.attribute\\.(?!ApplyCuts|LPDiscretize|Remove|Reorder|Rename|AttributeSelection"
              + "|ClassAssigner)(?!.*(ApplyCuts|LPDiscretize))");

  private BinNumbers() {}

  public static Attribute attribute(String name, List<String> cuts) {
    Properties metadata = new Properties();
    metadata.setProperty(CUTS_KEY, String.join(",", cuts));
    return new Attribute(name, new ProtectedProperties(metadata));
  }

  /** The cuts behind an attribute of bin numbers, or null for any other. */
  public static String[] cutsOf(Attribute attribute) {
    Properties metadata = attribute.getMetadata();
    String cuts = metadata == null ? null : metadata.getProperty(CUTS_KEY);
    return cuts == null ? null : cuts.split(",");
  }

  /** A filter such as Normalize changes the numbers and keeps the cuts, which are then wrong. */
  public static Instances withoutStaleCuts(Instances rows) {
    boolean filtered = LATER_FILTER.matcher(rows.relationName()).find();
    ArrayList<Attribute> attributes = new ArrayList<>();
    boolean anyStale = false;
    for (int index = 0; index < rows.numAttributes(); index++) {
      Attribute old = rows.attribute(index);
      String[] cuts = cutsOf(old);
      boolean stale =
          cuts != null && (filtered || !areBins(rows.attributeToDoubleArray(index), cuts));
      attributes.add(stale ? new Attribute(old.name()) : (Attribute) old.copy());
      anyStale |= stale;
    }
    if (!anyStale) {
      return rows;
    }
    Instances plain = new Instances(rows.relationName(), attributes, rows.size());
    plain.setClassIndex(rows.classIndex());
    plain.addAll(rows);
    return plain;
  }

  private static boolean areBins(double[] values, String[] cuts) {
    return Arrays.stream(values)
        .noneMatch(value -> value < 0 || value > cuts.length || value % 1 > 0);
  }
}
