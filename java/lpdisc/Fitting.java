package lpdisc;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WekaException;

/** Asks Python for the bins of some rows. Internal. */
public final class Fitting {
  private static final Set<String> NOTICES_SHOWN = ConcurrentHashMap.newKeySet();

  private Fitting() {}

  /** {@code flags} are those of the command line, and {@code attributes} include the class. */
  public static Bins fit(
      Instances rows, List<Attribute> attributes, List<String> flags, String python)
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
    // An error, or else the two lists of ApplyCuts and any notices.
    List<String> answer = PythonProcess.ask(request, python);
    if (answer.size() == 1) {
      throw new WekaException("LPDiscretize: " + answer.get(0));
    }
    for (String notice : answer.subList(2, answer.size())) {
      // Boosting would repeat a notice in every round, with other figures.
      if (NOTICES_SHOWN.add(notice.replaceAll("[\\d.e+-]", ""))) {
        System.err.println(notice);
      }
    }
    return new Bins(answer.get(0), answer.get(1), rows);
  }

  /** Their number, and then each. */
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
