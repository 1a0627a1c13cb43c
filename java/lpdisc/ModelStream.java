package lpdisc;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.Status;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import weka.classifiers.Classifier;
import weka.core.SerializedObject;
import weka.core.WekaPackageClassLoaderManager;
import weka.core.WekaPackageLibIsolatingClassLoader;
import weka.filters.Filter;

/** Reads a model file, and creates only the kinds of objects that models hold. Internal. */
public final class ModelStream extends ObjectInputStream {
  private static final ObjectInputFilter ADMITTED =
      ObjectInputFilter.Config.createFilter(
          String.join(
              ";",
              "weka.**;lpdisc.*;no.uib.cipr.matrix.**",
              "java.lang.Object;java.lang.Enum;java.lang.Boolean;java.lang.Character",
              "java.lang.Number;java.lang.Byte;java.lang.Short;java.lang.Integer;java.lang.Long",
              "java.lang.Float;java.lang.Double;java.math.*",
              "java.lang.String;java.lang.StringBuffer;java.lang.StringBuilder;java.lang.Class",
              "java.util.*;java.util.regex.Pattern;java.util.concurrent.atomic.*",
              "java.util.concurrent.ConcurrentHashMap*;java.util.concurrent.locks.*",
              "java.text.*;java.time.*;sun.util.calendar.ZoneInfo;java.io.File"));

  /** The name of a class that was not admitted, as its message. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refused(String name) {
      super(name);
    }
  }

  private final Set<ClassLoader> loaders = new LinkedHashSet<>();

  /** Those of the classifiers and filters so far, so that a user's own may bring its helpers. */
  private final Set<String> packages = new HashSet<>();

  private String refused;

  public ModelStream(byte[] content) throws IOException {
    this(new ByteArrayInputStream(content));
  }

  private ModelStream(InputStream content) throws IOException {
    super(content);
    loaders.add(ModelStream.class.getClassLoader());
    setObjectInputFilter(this::judge);
    enableResolveObject(true);
  }

  /** The next object, or null at the end. */
  public Object next() throws IOException, ClassNotFoundException {
    try {
      return readObject();
    } catch (EOFException ended) {
      return null;
    } catch (InvalidClassException invalid) {
      if (refused != null) {
        throw new Refused(refused);
      }
      throw invalid;
    }
  }

  private Status judge(ObjectInputFilter.FilterInfo next) {
    Class<?> type = next.serialClass();
    while (type != null && type.isArray()) {
      type = type.getComponentType();
    }
    if (type == null || type.isPrimitive()) {
      return Status.ALLOWED;
    }
    if (Classifier.class.isAssignableFrom(type) || Filter.class.isAssignableFrom(type)) {
      packages.add(type.getPackageName());
    }
    if (packages.contains(type.getPackageName())
        || type.getClassLoader() instanceof WekaPackageLibIsolatingClassLoader
        || ADMITTED.checkInput(next) == Status.ALLOWED) {
      return Status.ALLOWED;
    }
    refused = type.getName();
    return Status.REJECTED;
  }

  /** Each of Weka's packages has its own loader, which also finds the package's libraries. */
  @Override
  protected Class<?> resolveClass(ObjectStreamClass described)
      throws IOException, ClassNotFoundException {
    String element = described.getName().replaceAll("^\\[+L|;$", "");
    loaders.add(
        WekaPackageClassLoaderManager.getWekaPackageClassLoaderManager()
            .getLoaderForClass(element));
    for (ClassLoader loader : loaders) {
      try {
        return Class.forName(described.getName(), false, loader);
      } catch (ClassNotFoundException elsewhere) {
        continue;
      }
    }
    return super.resolveClass(described);
  }

  /**
   * Checks an object that was read. Weka keeps some objects as bytes, which it opens later with no
   * filter.
   */
  @Override
  protected Object resolveObject(Object part) throws IOException {
    if (part instanceof SerializedObject) {
      if ((boolean) fieldOf(part, "m_isJython")) {
        throw new Refused("Jython");
      }
      InputStream bytes = new ByteArrayInputStream((byte[]) fieldOf(part, "m_storedObjectArray"));
      if ((boolean) fieldOf(part, "m_isCompressed")) {
        bytes = new GZIPInputStream(bytes);
      }
      try (ModelStream inner = new ModelStream(bytes)) {
        inner.next();
      } catch (ClassNotFoundException absent) {
        throw new Refused(absent.getMessage());
      }
    }
    return part;
  }

  private static Object fieldOf(Object packed, String name) {
    return Fields.read(Fields.named(SerializedObject.class, name), packed);
  }
}
