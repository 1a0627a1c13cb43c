package weka.classifiers.meta;

import lpdisc.Labels;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.gui.GPCIgnore;

/**
 * What to_weka gives for a classifier. Its filter finds the columns and labels by name, and it
 * answers in the order in which each row declares its classes.
 */
@GPCIgnore
public class ByName extends FilteredClassifier {
  private static final long serialVersionUID = 1L;

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    if (row.dataset() == null || row.classIndex() < 0) {
      return super.distributionForInstance(row);
    }
    Instance unlabelled = (Instance) row.copy();
    unlabelled.setClassMissing();
    return inOrderOf(row.classAttribute(), super.distributionForInstance(unlabelled));
  }

  @Override
  public double[][] distributionsForInstances(Instances rows) throws Exception {
    double[][] distributions = new double[rows.size()][];
    for (int row = 0; row < rows.size(); row++) {
      distributions[row] = distributionForInstance(rows.get(row));
    }
    return distributions;
  }

  private double[] inOrderOf(Attribute declared, double[] shares) {
    Attribute trained = m_FilteredInstances.classAttribute();
    if (!trained.isNominal()) {
      return shares;
    }
    double[] ordered = new double[declared.numValues()];
    for (int at = 0; at < shares.length; at++) {
      int place = declared.isNominal() ? Labels.numberOf(trained.value(at), declared) : -1;
      if (place >= 0) {
        ordered[place] += shares[at];
      } else if (shares[at] > 0) {
        throw new IllegalArgumentException(
            "The model predicts the class '" + trained.value(at) + "', which '" + declared.name()
                + "' does not declare as a label");
      }
    }
    return ordered;
  }

  @Override
  public String toString() {
    return m_FilteredInstances == null ? super.toString() : m_Classifier.toString();
  }

  public static void main(String[] args) {
    runClassifier(new ByName(), args);
  }
}
