package lpdisc;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WekaException;

/** Asks Python for the bins of some rows, or for their distilled tree. Internal. */
public final class Fitting {
  public static final String ABOUT_PYTHON =
      "The path to a Python that has pyweka-lpdisc. If it is empty, one is looked for.";

  private static final Pattern NAMES_AND_FIGURES =
      Pattern.compile("'.*'|\".*\"| and \\d+ more|[\\d.e+-]");
  private static final Set<String> NOTICES_SHOWN = ConcurrentHashMap.newKeySet();

  private Fitting() {}

  /**
   * Has Python fit the bins. {@code flags} are those of the command line, and {@code attributes}
   * include the class.
   */
  public static Bins fit(
      Instances rows, List<Attribute> attributes, List<String> flags, String python)
      throws Exception {
    List<String> lists = ask("LPDiscretize", rows, attributes, flags, python);
    return new Bins(lists.get(0), lists.get(1), rows);
  }

  /** Returns the parts that {@link GivenTree#plant} takes. */
  public static List<String> distill(Instances rows, String python, List<String> options)
      throws Exception {
    List<Attribute> all = new ArrayList<>(Collections.list(rows.enumerateAttributes()));
    all.add(rows.classIndex(), rows.classAttribute());
    List<String> flags = new ArrayList<>(List.of("--distill"));
    flags.addAll(options);
    return ask("DistilledJ48", rows, all, flags, python);
  }

  private static List<String> ask(
      String asker, Instances rows, List<Attribute> attributes, List<String> flags, String python)
      throws Exception {
    List<byte[]> request = new ArrayList<>();
    addTexts(request, flags.toArray(new String[0]));
    addTexts(request, rows.classAttribute().name());
    request.add(bytes(rows.stream().mapToDouble(Instance::weight).toArray()));
    for (Attribute attribute : attributes) {
      String kind = attribute.isNominal() ? "nominal" : attribute.isDate() ? "date" : "numeric";
      addTexts(request, Integer.toString(attribute.index() + 1), attribute.name(), kind);
      addTexts(request, Bulk.values(attribute));
      request.add(bytes(rows.attributeToDoubleArray(attribute.index())));
    }
    // An error, or else the notices on a line each, and then the result.
    List<String> answer = PythonProcess.ask(request, python);
    if (answer.size() == 1) {
      throw new WekaException(asker + ": " + answer.get(0));
    }
    showNew(answer.get(0).lines().map(line -> asker + ": " + line), attributes);
    return answer.subList(1, answer.size());
  }

  /** Folds would repeat a notice with other names and figures, so a table gets each kind once. */
  private static void showNew(Stream<String> notices, List<Attribute> attributes) {
    int table = attributes.stream().map(Attribute::name).collect(Collectors.toList()).hashCode();
    Map<String, List<String>> byKind =
        notices.collect(
            Collectors.groupingBy(
                notice -> table + NAMES_AND_FIGURES.matcher(notice).replaceAll(""),
                LinkedHashMap::new,
                Collectors.toList()));
    byKind.keySet().removeIf(kind -> !NOTICES_SHOWN.add(kind));
    byKind.values().forEach(ofOneKind -> ofOneKind.forEach(System.err::println));
  }

  /** Adds the number of the texts to the request, and then each. */
  private static void addTexts(List<byte[]> request, String... texts) {
    request.add(Integer.toString(texts.length).getBytes(StandardCharsets.UTF_8));
    for (String text : texts) {
      request.add(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  private static byte[] bytes(double[] values) {
    ByteBuffer buffer = ByteBuffer.allocate(Double.BYTES * values.length);
    buffer.asDoubleBuffer().put(values);
    return buffer.array();
  }
}
