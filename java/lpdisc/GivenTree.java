package lpdisc;

import java.lang.reflect.Field;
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

  public GivenTree(Instances header, GivenSplit split, GivenTree[] children) {
    super(null);
    m_train = header;
    m_localModel = split;
    m_sons = children;
    m_isLeaf = children.length == 0;
  }

  /** Makes this node the root of the J48, which then counts as trained. */
  public void plantIn(J48 tree, String text, String graph, String plainData)
      throws IllegalAccessException {
    this.text = text;
    this.graph = graph;
    this.plainData = plainData;
    ROOT.set(tree, this);
  }

  /** Null unless the tree was planted, and has not been trained since. */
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
