package lpdisc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.SerializedObject;

/** Keeps newlines and escape codes in labels from acting when a model prints. Internal. */
public final class Printable {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]");

  private Printable() {}

  /** Any model, or a copy in which the header's control characters are spelled out. */
  public static Object copy(Object model, Instances header) throws Exception {
    if (IntStream.range(0, header.numAttributes()).noneMatch(at -> acts(header.attribute(at)))) {
      return model;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            // An Attribute keeps a long label packed.
            Object whole =
                part instanceof SerializedObject ? ((SerializedObject) part).getObject() : part;
            return whole instanceof String ? spelledOut((String) whole) : part;
          }
        }) {
      out.writeObject(model);
    }
    return SerializationHelper.read(new ByteArrayInputStream(bytes.toByteArray()));
  }

  private static boolean acts(Attribute attribute) {
    Stream<String> labels = IntStream.range(0, attribute.numValues()).mapToObj(attribute::value);
    return Stream.concat(Stream.of(attribute.name()), labels).anyMatch(CONTROL.asPredicate());
  }

  private static String spelledOut(String text) {
    return CONTROL.matcher(text).replaceAll(found -> Matcher.quoteReplacement(name(found.group())));
  }

  private static String name(String control) {
    int common = "\n\r\t".indexOf(control);
    int code = control.charAt(0);
    return common >= 0
        ? "\\" + "nrt".charAt(common)
        : String.format(code < 256 ? "\\x%02x" : "\\u%04x", code);
  }
}
