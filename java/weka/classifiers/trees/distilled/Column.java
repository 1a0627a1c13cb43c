package weka.classifiers.trees.distilled;

import java.util.Arrays;

/** One attribute of the rows that a tree is distilled from. Internal. */
public final class Column {
  /** The attribute's place in the header. */
  final int index;

  /** By row, the rank of its number or the group of its label. Missing is {@code numLevels}. */
  final int[] levels;

  final int numLevels;

  /** The number of each rank, or null for labels. */
  final double[] numbers;

  /** A 32-bit float has two spellings. The above are the lower ones, and these the higher. */
  final double[] highestSpellings;

  /** The group of each label, or null for numbers. */
  final int[] groups;

  /** The highest level of each bin: of each of the LP's intervals, or of each group. */
  final int[] binEnds;

  /** By row. Missing values have the bin after the last. */
  final short[] bins;

  /** Whether any training row lacks a value. */
  final boolean hasMissing;

  public Column(
      int index,
      int[] levels,
      int[] binEnds,
      boolean hasMissing,
      double[] numbers,
      double[] highestSpellings,
      int[] groups) {
    this.index = index;
    this.levels = levels;
    this.binEnds = binEnds;
    this.hasMissing = hasMissing;
    this.numbers = numbers;
    this.highestSpellings = highestSpellings;
    this.groups = groups;
    numLevels = binEnds[binEnds.length - 1] + 1;
    short[] binOfLevel = new short[numLevels + 1];
    for (int bin = 0; bin < binEnds.length; bin++) {
      int end = bin + 1 < binEnds.length ? binEnds[bin + 1] : numLevels;
      Arrays.fill(binOfLevel, binEnds[bin] + 1, end + 1, (short) (bin + 1));
    }
    bins = new short[levels.length];
    for (int row = 0; row < levels.length; row++) {
      bins[row] = binOfLevel[levels[row]];
    }
  }

  boolean isNominal() {
    return groups != null;
  }
}
