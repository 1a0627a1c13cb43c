package weka.classifiers.trees.distilled;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.trees.criterion.Criterion;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Utils;

/** The two-way split of one column with the highest gain, which the criterion then judges. */
final class Offer {
  private static final int MOST_ORDERS = 4;

  private final Column column;
  private final double[] weights;
  private final double[][] table;
  private final int[] realRows;
  private final int missingBin;

  private Question question;
  private double gain;
  private double[][] sides;

  /** The question that the criterion picks for a leaf, or null if none gains anything. */
  static Question best(Examples examples, int[] rows, Node leaf, Criterion criterion) {
    List<Offer> offers = new ArrayList<>();
    for (Column column : examples.columns) {
      Offer offer = new Offer(examples, rows, leaf, column);
      if (offer.question != null) {
        offers.add(offer);
      }
    }
    double averageGain = offers.stream().mapToDouble(offer -> offer.gain).average().orElse(0);
    Distribution node = new Distribution(new double[][] {leaf.weights});
    return offers.stream()
        .filter(offer -> !criterion.needsAverageGain() || Utils.grOrEq(offer.gain, averageGain))
        .max(Comparator.comparingDouble(offer -> offer.score(criterion, node)))
        .map(offer -> offer.question)
        .orElse(null);
  }

  private Offer(Examples examples, int[] rows, Node leaf, Column column) {
    this.column = column;
    weights = leaf.weights;
    table = examples.table(column, rows);
    realRows = examples.realRows(column, rows);
    missingBin = table.length - 1;
    for (int[] order : orders()) {
      scan(order, false);
      if (Utils.sum(table[missingBin]) > 0) {
        scan(order, true);
      }
    }
  }

  private double score(Criterion criterion, Distribution node) {
    return criterion.score(gain, new Distribution(sides), node);
  }

  /** Intervals have one order. Labels are sorted by their share of each of the largest classes. */
  private List<int[]> orders() {
    int[] filled =
        IntStream.range(0, missingBin).filter(bin -> Utils.sum(table[bin]) > 0).toArray();
    if (!column.isNominal() || filled.length <= 2) {
      return List.of(filled);
    }
    List<int[]> orders = new ArrayList<>();
    int[] bySize = Utils.stableSort(weights);
    int numOrders = weights.length == 2 ? 1 : Math.min(MOST_ORDERS, weights.length);
    for (int place = 1; place <= numOrders; place++) {
      int label = bySize[weights.length - place];
      orders.add(
          IntStream.of(filled)
              .boxed()
              .sorted(Comparator.comparingDouble(bin -> table[bin][label] / Utils.sum(table[bin])))
              .mapToInt(bin -> bin)
              .toArray());
    }
    return orders;
  }

  /** Moves the bins to the left one by one. Each side must keep a real row. */
  private void scan(int[] order, boolean takesMissing) {
    double[] left = takesMissing ? table[missingBin].clone() : new double[weights.length];
    double[] right = new double[weights.length];
    int realOnLeft = takesMissing ? realRows[missingBin] : 0;
    int numReal = Utils.sum(realRows);
    double before = bits(weights);
    double total = Utils.sum(weights);
    for (int at = 0; at < order.length; at++) {
      for (int label = 0; label < weights.length; label++) {
        left[label] += table[order[at]][label];
        right[label] = Math.max(0, weights[label] - left[label]);
      }
      realOnLeft += realRows[order[at]];
      if (realOnLeft == 0 || realOnLeft == numReal) {
        continue;
      }
      double gainHere = (before - bits(left) - bits(right)) / total;
      if (gainHere > gain + Search.TIE) {
        gain = gainHere;
        sides = new double[][] {left.clone(), right.clone()};
        question = questionAfter(order, at, takesMissing);
      }
    }
  }

  private Question questionAfter(int[] order, int last, boolean takesMissing) {
    if (!column.isNominal()) {
      return Question.upTo(column, column.binEnds[order[last]], takesMissing);
    }
    boolean[] groups = new boolean[column.numLevels];
    for (int at = 0; at <= last; at++) {
      groups[order[at]] = true;
    }
    return Question.among(column, groups, takesMissing);
  }

  /** The entropy of the classes, times their weight. */
  private static double bits(double[] classWeights) {
    double total = 0;
    double sum = 0;
    for (double weight : classWeights) {
      if (weight > 0) {
        total += weight;
        sum += weight * Math.log(weight);
      }
    }
    return total > 0 ? (total * Math.log(total) - sum) / Utils.log2 : 0;
  }
}
