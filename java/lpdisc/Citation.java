package lpdisc;

import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;

/** The paper behind the cuts and the criteria. Internal. */
public final class Citation {
  private Citation() {}

  public static TechnicalInformation paper() {
    TechnicalInformation paper = new TechnicalInformation(TechnicalInformation.Type.INPROCEEDINGS);
    paper.setValue(Field.AUTHOR, "K.-M. Bryson and K. Giles");
    paper.setValue(Field.TITLE, "Attribute Discretization for Classification");
    paper.setValue(Field.BOOKTITLE, "Americas Conference on Information Systems (AMCIS)");
    paper.setValue(Field.YEAR, "2001");
    paper.setValue(Field.PAGES, "391-395");
    return paper;
  }
}
