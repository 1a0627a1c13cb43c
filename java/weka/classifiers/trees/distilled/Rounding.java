package weka.classifiers.trees.distilled;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Picks the roundest number that a cut may have. */
final class Rounding {
  // A day, an hour, a minute and a second, in milliseconds.
  private static final long[] TIME_STEPS = {86_400_000, 3_600_000, 60_000, 1_000};

  private Rounding() {}

  /** From {@code lowest} on and below {@code limit}. Of equally round ones, the middlemost. */
  static double roundest(double lowest, double limit, boolean isTime) {
    BigDecimal low = BigDecimal.valueOf(lowest);
    BigDecimal high = BigDecimal.valueOf(limit);
    BigDecimal middle = low.add(high).divide(BigDecimal.valueOf(2));
    for (BigDecimal step : steps(low, high, isTime)) {
      // On a tie it rounds down, since the limit itself is not allowed.
      BigDecimal shifted = middle.subtract(step.divide(BigDecimal.valueOf(2)));
      double cut = shifted.divide(step, 0, RoundingMode.CEILING).multiply(step).doubleValue();
      if (lowest <= cut && cut < limit) {
        return cut;
      }
    }
    return lowest;
  }

  /** From coarse to fine, down to the last digit of {@code low}. */
  private static List<BigDecimal> steps(BigDecimal low, BigDecimal high, boolean isTime) {
    List<BigDecimal> steps = new ArrayList<>();
    if (isTime) {
      for (long step : TIME_STEPS) {
        steps.add(BigDecimal.valueOf(step));
      }
      return steps;
    }
    BigDecimal largest = low.abs().max(high.abs());
    for (int power = largest.precision() - largest.scale(); power >= -low.scale(); power--) {
      steps.add(BigDecimal.valueOf(5).scaleByPowerOfTen(power));
      steps.add(BigDecimal.ONE.scaleByPowerOfTen(power));
    }
    return steps;
  }
}
