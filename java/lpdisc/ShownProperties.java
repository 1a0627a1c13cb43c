package lpdisc;

import java.beans.IntrospectionException;
import java.beans.PropertyDescriptor;
import java.beans.SimpleBeanInfo;

/** The only properties of a class that Weka's editor shows. Java finds it by name. Internal. */
public abstract class ShownProperties extends SimpleBeanInfo {
  private final Class<?> owner;
  private final String[] names;

  protected ShownProperties(Class<?> owner, String... names) {
    this.owner = owner;
    this.names = names;
  }

  @Override
  public PropertyDescriptor[] getPropertyDescriptors() {
    PropertyDescriptor[] properties = new PropertyDescriptor[names.length];
    try {
      for (int at = 0; at < names.length; at++) {
        properties[at] = new PropertyDescriptor(names[at], owner);
      }
    } catch (IntrospectionException misnamed) {
      throw new IllegalStateException(misnamed);
    }
    return properties;
  }
}
