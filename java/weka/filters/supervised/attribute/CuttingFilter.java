package weka.filters.supervised.attribute;

import static weka.filters.supervised.attribute.CuttingOption.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Enumeration;
import java.util.List;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.filters.SimpleBatchFilter;

/** The cutting options of LPDiscretize, as Weka options and editor properties. Internal. */
public abstract class CuttingFilter extends SimpleBatchFilter {
  private static final long serialVersionUID = 1L;

  private final EnumMap<CuttingOption, String> values = new EnumMap<>(CuttingOption.class);

  private String value(CuttingOption option) {
    return values.getOrDefault(option, option.preset);
  }

  /** Returns the option as a drop-down. Its last entry stands for whatever else has been typed. */
  private SelectedTag chosen(CuttingOption option, String... words) {
    Tag[] tags = new Tag[words.length];
    Arrays.setAll(tags, at -> new Tag(at, words[at], words[at], false));
    int at = Arrays.asList(words).indexOf(value(option).isEmpty() ? "none" : value(option));
    return new SelectedTag(at < 0 ? words.length - 1 : at, tags);
  }

  private void choose(CuttingOption option, SelectedTag tag) {
    String word = tag.getSelectedTag().getReadable();
    if (!word.equals("as typed")) {
      values.put(option, word.equals("none") ? "" : word);
    }
  }

  /** Returns the options for the cuts, as words. Internal. */
  public List<String> cuttingWords(String dashes) {
    List<String> words = new ArrayList<>();
    for (CuttingOption option : CuttingOption.values()) {
      if (option == INTERVALS || !value(option).equals(option.preset)) {
        words.addAll(option.words(dashes, value(option)));
      }
    }
    return words;
  }

  /** Lists the options for the cuts. Internal. */
  public static List<Option> cuttingOptions() {
    List<Option> options = new ArrayList<>();
    for (CuttingOption option : CuttingOption.values()) {
      options.add(option.described());
    }
    return options;
  }

  /** Sets the options for the cuts. Internal. */
  public void takeCuttingOptions(String[] options) throws Exception {
    for (CuttingOption option : CuttingOption.values()) {
      values.put(option, option.takeFrom(options));
    }
    setMaxIntervals(getMaxIntervals()); // fails here if it is no number, and not in the editor
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = cuttingOptions();
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    takeCuttingOptions(options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> words = cuttingWords("-");
    Collections.addAll(words, super.getOptions());
    return words.toArray(new String[0]);
  }

  // The build writes a property here for each option in options.py.
}
