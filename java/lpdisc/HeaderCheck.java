package lpdisc;

import java.io.Serializable;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * Weka's check that rows have the header of training, but an attribute that lists no label may now
 * be anything. Internal.
 */
public final class HeaderCheck {
  /** A part of a model that sees the rows as they come, and so can check them. */
  public interface Holder extends Serializable {
    void checkRows(HeaderCheck check);
  }

  private final Instances trained;

  /** The rows of one file share their header, so it is checked only once. */
  private volatile Instances passed;

  HeaderCheck(Instances trained) {
    this.trained = trained;
  }

  public void require(Instances given) {
    if (given == null || given == passed) {
      return;
    }
    Instances expected = new Instances(trained, 0);
    for (int index = 0; index < Math.min(given.numAttributes(), trained.numAttributes()); index++) {
      Attribute wanted = trained.attribute(index);
      if (Matching.listsNoLabel(wanted) && wanted.name().equals(given.attribute(index).name())) {
        expected.replaceAttributeAt(given.attribute(index), index);
      }
    }
    String difference = given.equalHeadersMsg(expected);
    if (difference != null) {
      throw new IllegalArgumentException("training and test set are not compatible\n" + difference);
    }
    passed = given;
  }
}
