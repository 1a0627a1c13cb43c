package lpdisc;

import java.awt.AWTError;
import java.awt.GraphicsEnvironment;
import java.awt.HeadlessException;
import weka.gui.explorer.Explorer;

/** Opens the Explorer, or ends with status 3 or 4 if no window can be shown. Internal. */
public final class Gui {
  private Gui() {}

  public static void main(String[] args) {
    try {
      GraphicsEnvironment.getLocalGraphicsEnvironment().getDefaultScreenDevice();
    } catch (HeadlessException | LinkageError noWindowLibraries) {
      System.exit(3);
    } catch (AWTError displayDoesNotAnswer) {
      System.exit(4);
    }
    Explorer.main(args);
  }
}
