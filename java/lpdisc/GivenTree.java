package lpdisc;

import java.lang.reflect.Field;
import java.util.Iterator;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.core.Instances;

/** A node that Python puts into a J48. Internal. Saved models hold these fields. */
public final class GivenTree extends ClassifierTree {
  private static final long serialVersionUID = 1L;

  private static final Field ROOT = Fields.named(J48.class, "m_root");

  // Only the root has these three. The last is the whole model as Python saves it in JSON.
  private String text;
  private String graph;
  private String plainData;

  private GivenTree(Instances header, Iterator<String> lines) {
    super(null);
    GivenSplit split = new GivenSplit(lines.next(), header);
    m_train = header;
    m_localModel = split;
    m_sons = new GivenTree[split.numChildren()];
    m_isLeaf = m_sons.length == 0;
    for (int branch = 0; branch < m_sons.length; branch++) {
      m_sons[branch] = new GivenTree(header, lines);
    }
  }

  /**
   * Puts a tree into the J48, which then counts as trained. The parts are its text, its graph, its
   * JSON, and then each node in the order in which they are printed.
   */
  public static void plant(J48 tree, Instances header, String[] parts)
      throws IllegalAccessException {
    GivenTree root = new GivenTree(header, List.of(parts).listIterator(3));
    root.text = parts[0];
    root.graph = parts[1];
    root.plainData = parts[2];
    ROOT.set(tree, root);
  }

  /** Returns the tree's JSON, or null unless it was planted and J48 has not grown another since. */
  public static String plainDataOf(J48 tree) {
    Object root = Fields.read(ROOT, tree);
    return root instanceof GivenTree ? ((GivenTree) root).plainData : null;
  }

  @Override
  public String toString() {
    return text;
  }

  @Override
  public String graph() {
    return graph;
  }
}
