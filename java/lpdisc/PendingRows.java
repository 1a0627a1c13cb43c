package lpdisc;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import weka.core.Instance;
import weka.filters.Filter;

/**
 * The rows that a fitted filter has yet to hand to this thread. Weka's filters have one queue for
 * all threads, in which those that score with one model would take each other's rows. Internal.
 */
public final class PendingRows {
  private static final ThreadLocal<Map<Filter, PendingRows>> BY_FILTER =
      ThreadLocal.withInitial(WeakHashMap::new);

  private final Queue<Instance> rows = new ArrayDeque<>();
  private boolean isFinished;

  private PendingRows() {}

  public static PendingRows of(Filter filter) {
    return BY_FILTER.get().computeIfAbsent(filter, key -> new PendingRows());
  }

  /** Queues a row. As in Weka, a new batch drops what was not collected of the last. */
  public void add(Instance row) {
    if (isFinished) {
      rows.clear();
      isFinished = false;
    }
    rows.add(row);
  }

  /** Returns whether any row is waiting. */
  public boolean finishBatch() {
    isFinished = true;
    return !rows.isEmpty();
  }

  /** Takes the next row. Rows of the first batch wait in Weka's own queue, which is asked next. */
  public Instance poll(Supplier<Instance> fromWeka) {
    return rows.isEmpty() ? fromWeka.get() : rows.poll();
  }

  public Instance peek(Supplier<Instance> fromWeka) {
    return rows.isEmpty() ? fromWeka.get() : rows.peek();
  }

  public int size() {
    return rows.size();
  }

  public void clear() {
    rows.clear();
  }
}
