package lpdisc;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Loops over rows on behalf of Python, so that data crosses as whole arrays. Internal. */
public final class Bulk {
  private Bulk() {}

  /** Rows under {@code header}, from their cells in row-major order. */
  public static Instances rows(Instances header, double[] cells, double[] weights) {
    int width = header.numAttributes();
    Instances rows = new Instances(header, weights.length);
    for (int row = 0; row < weights.length; row++) {
      double[] values = Arrays.copyOfRange(cells, row * width, (row + 1) * width);
      rows.add(new DenseInstance(weights[row], values));
    }
    return rows;
  }

  /** The cells attribute by attribute, and then the weights. */
  public static double[] columns(Instances rows) {
    int length = rows.size();
    double[] cells = new double[Math.multiplyExact(rows.numAttributes() + 1, length)];
    for (int row = 0; row < length; row++) {
      double[] values = rows.get(row).toDoubleArray();
      for (int at = 0; at <= values.length; at++) {
        cells[at * length + row] = at < values.length ? values[at] : rows.get(row).weight();
      }
    }
    return cells;
  }

  public static void addStrings(Attribute attribute, String[] texts) {
    Arrays.stream(texts).forEach(attribute::addStringValue);
  }

  /** The labels of a nominal attribute, or the texts of a string attribute. */
  public static String[] values(Attribute attribute) {
    return IntStream.range(0, attribute.numValues())
        .mapToObj(attribute::value)
        .toArray(String[]::new);
  }

  /** Each row's class distribution, in row-major order. */
  public static double[] distributions(Classifier model, Instances rows) throws Exception {
    int width = rows.numClasses();
    double[] cells = new double[rows.size() * width];
    for (int row = 0; row < rows.size(); row++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      synchronized (model) { // a filter inside it keeps state from row to row
        double[] distribution = model.distributionForInstance(rows.get(row));
        System.arraycopy(distribution, 0, cells, row * width, width);
      }
    }
    return cells;
  }
}
