package lpdisc;

import java.util.Arrays;
import weka.classifiers.CostMatrix;
import weka.classifiers.evaluation.Evaluation;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Weka's evaluation of answers that are already given. Internal.
 *
 * <p>Weka takes the likeliest class for the prediction. Under costs the two differ, so this counts
 * the chosen class, and still takes the errors and the curves from the true probabilities.
 */
public final class GivenEvaluation extends Evaluation {
  private static final long serialVersionUID = 1L;

  private double[] probabilities;
  private double[] decisive;

  public GivenEvaluation(Instances rows, CostMatrix costs) throws Exception {
    super(rows, costs);
  }

  /** Adds answers in row-major order. Without {@code choices}, the likeliest class is taken. */
  public void record(Instances rows, double[] cells, double[] choices) throws Exception {
    int width = rows.numClasses();
    for (int row = 0; row < rows.size(); row++) {
      probabilities = Arrays.copyOfRange(cells, row * width, (row + 1) * width);
      decisive = choices == null ? probabilities : makeDistribution(choices[row]);
      evaluateModelOnceAndRecordPrediction(probabilities, rows.get(row));
    }
  }

  @Override
  protected void updateStatsForClassifier(double[] predicted, Instance row) throws Exception {
    super.updateStatsForClassifier(decisive, row);
  }

  @Override
  protected void updateNumericScores(double[] predicted, double[] actual, double weight) {
    super.updateNumericScores(probabilities, actual, weight);
  }
}
