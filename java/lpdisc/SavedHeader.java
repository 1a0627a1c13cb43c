package lpdisc;

import java.io.Serializable;
import java.util.Collections;
import weka.core.Instances;

/**
 * Stands in a model file for a header that lacks some labels, and is read back as that header.
 *
 * <p>Weka's command line would refuse a test file for having those labels. It skips that check for
 * a model without a header, so it alone is given none, and the model then makes a {@link
 * HeaderCheck} itself. Internal. Saved models hold these fields.
 */
public final class SavedHeader implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Instances header;
  private final HeaderCheck.Holder checker;

  private SavedHeader(Instances header, HeaderCheck.Holder checker) {
    this.header = header;
    this.checker = checker;
  }

  /** What to save: the header itself if all its nominal attributes list their labels. */
  public static Object orPlain(Instances header, HeaderCheck.Holder checker) {
    boolean lacksLabels =
        Collections.list(header.enumerateAttributes()).stream().anyMatch(Matching::listsNoLabel);
    return lacksLabels ? new SavedHeader(header, checker) : header;
  }

  private Object readResolve() {
    boolean isForCommandLine =
        StackWalker.getInstance()
            .walk(calls -> calls.anyMatch(call -> call.getMethodName().equals("getModelFromFile")));
    if (!isForCommandLine) {
      return header;
    }
    checker.checkRows(new HeaderCheck(header));
    return null;
  }
}
