package weka.classifiers.trees.criterion;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import weka.core.Utils;

/** The built-in criteria that need only a table of weights, by branch and class. */
final class CountRules {
  static final CountScorer GINI = eachOf(CountRules::giniGain);
  static final CountScorer HELLINGER = eachOf(CountRules::hellingerDistance);

  private CountRules() {}

  /** Returns how much of Gini's impurity the split removes. */
  private static double giniGain(double[][] table) {
    double[] node = classTotals(table);
    double weight = Utils.sum(node);
    double gain = impurity(node);
    for (double[] branch : table) {
      gain -= Utils.sum(branch) / weight * impurity(branch);
    }
    return gain;
  }

  private static double impurity(double[] weights) {
    double total = Utils.sum(weights);
    double impurity = 1;
    for (double weight : weights) {
      impurity -= (weight / total) * (weight / total);
    }
    return impurity;
  }

  /** Returns Cieslak and Chawla's distance between one class and the rest, at its largest. */
  private static double hellingerDistance(double[][] table) {
    double[] node = classTotals(table);
    double[] branchWeights = new double[table.length];
    Arrays.setAll(branchWeights, branch -> Utils.sum(table[branch]));
    double weight = Utils.sum(node);
    double largest = 0;
    for (int label = 0; label < node.length; label++) {
      double squares = 0;
      for (int branch = 0; node[label] > 0 && branch < table.length; branch++) {
        double own = table[branch][label];
        double rest = branchWeights[branch] - own;
        double gap = Math.sqrt(own / node[label]) - Math.sqrt(rest / (weight - node[label]));
        squares += gap * gap;
      }
      largest = Math.max(largest, squares);
    }
    return Math.sqrt(largest);
  }

  static double[] classTotals(double[][] table) {
    double[] totals = new double[table[0].length];
    for (double[] branch : table) {
      for (int label = 0; label < totals.length; label++) {
        totals[label] += branch[label];
      }
    }
    return totals;
  }

  private static CountScorer eachOf(ToDoubleFunction<double[][]> rule) {
    return (counts, numBranches, numClasses) -> {
      double[] scores = new double[counts.length / (numBranches * numClasses)];
      double[][] table = new double[numBranches][numClasses];
      for (int candidate = 0; candidate < scores.length; candidate++) {
        for (int branch = 0; branch < numBranches; branch++) {
          int first = (candidate * numBranches + branch) * numClasses;
          System.arraycopy(counts, first, table[branch], 0, numClasses);
        }
        scores[candidate] = rule.applyAsDouble(table);
      }
      return scores;
    };
  }
}
