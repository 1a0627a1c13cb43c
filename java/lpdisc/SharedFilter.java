package lpdisc;

import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instances;
import weka.core.Randomizable;
import weka.filters.Filter;

/** A FilteredClassifier whose filter is fitted once, for several learners in turn. Internal. */
public final class SharedFilter extends FilteredClassifier {
  private static final long serialVersionUID = 1L;

  private final Instances filtered;

  public SharedFilter(Filter filter, Instances rows) throws Exception {
    setFilter(filter);
    filtered = super.setUp(rows, rows.getRandomNumberGenerator(getSeed()));
  }

  public Instances filteredRows() {
    return filtered;
  }

  public SharedFilter around(Classifier learner) {
    setClassifier(learner);
    return this;
  }

  @Override
  protected Instances setUp(Instances rows, Random random) {
    if (getFilter() instanceof Randomizable) {
      random.nextInt(); // the draw that seeded the filter, so that the learner gets its usual seed
    }
    return new Instances(filtered);
  }
}
