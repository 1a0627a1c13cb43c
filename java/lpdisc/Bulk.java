package lpdisc;

import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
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

  /** Each row's class distribution, in row-major order. */
  public static double[] distributions(Classifier model, Instances rows) throws Exception {
    int width = rows.numClasses();
    double[] cells = new double[rows.size() * width];
    for (int row = 0; row < rows.size(); row++) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      System.arraycopy(model.distributionForInstance(rows.get(row)), 0, cells, row * width, width);
    }
    return cells;
  }

  /** Adds predictions that are already made, in row-major order, to an evaluation. */
  public static void record(Evaluation evaluation, Instances rows, double[] cells)
      throws Exception {
    int width = rows.numClasses();
    for (int row = 0; row < rows.size(); row++) {
      double[] distribution = Arrays.copyOfRange(cells, row * width, (row + 1) * width);
      evaluation.evaluateModelOnceAndRecordPrediction(distribution, rows.get(row));
    }
  }

  /**
   * The first attribute of each training set and test set in turn, as Weka's cross-validation
   * draws them for this seed.
   */
  public static double[][] folds(Instances numberedRows, int count, int seed) {
    Random random = new Random(seed);
    numberedRows.randomize(random);
    numberedRows.stratify(count);
    double[][] sets = new double[2 * count][];
    for (int fold = 0; fold < count; fold++) {
      sets[2 * fold] = numberedRows.trainCV(count, fold, random).attributeToDoubleArray(0);
      sets[2 * fold + 1] = numberedRows.testCV(count, fold).attributeToDoubleArray(0);
    }
    return sets;
  }
}
