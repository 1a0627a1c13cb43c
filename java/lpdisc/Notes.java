package lpdisc;

import java.util.Map;
import java.util.Properties;
import weka.core.Attribute;
import weka.core.ProtectedProperties;

/** Texts that travel with an attribute, as its metadata. Saved models hold their keys. */
final class Notes {
  private Notes() {}

  static ProtectedProperties of(Map<String, String> texts) {
    Properties metadata = new Properties();
    metadata.putAll(texts);
    return new ProtectedProperties(metadata);
  }

  /** Returns the attribute's note, or null if it has no such one. */
  static String read(Attribute attribute, String key) {
    Properties metadata = attribute.getMetadata();
    return metadata == null ? null : metadata.getProperty(key);
  }
}
