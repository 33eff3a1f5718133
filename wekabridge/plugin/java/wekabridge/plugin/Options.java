package wekabridge.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import weka.core.Option;
import weka.core.Utils;

/** What a classifier and a filter both do with their settings. `values` holds them by flag. */
final class Options {
  private Options() {}

  static Object value(Map<String, Object> values, Setting setting) {
    if (!values.containsKey(setting.flag)) {
      try {
        values.put(setting.flag, setting.defaultValue());
      } catch (Exception absent) {
        throw new IllegalStateException(absent.getMessage(), absent);
      }
    }
    return values.get(setting.flag);
  }

  static void read(Map<String, Object> values, Setting[] settings, String[] options) throws Exception {
    for (Setting setting : settings) {
      values.put(setting.flag, setting.read(options));
    }
    Utils.checkForRemainingOptions(options);
  }

  static List<String> words(Map<String, Object> values, Setting[] settings) {
    List<String> words = new ArrayList<>();
    for (Setting setting : settings) {
      words.addAll(setting.words(value(values, setting)));
    }
    return words;
  }

  static List<Option> describe(Setting... settings) {
    List<Option> options = new ArrayList<>();
    for (Setting setting : settings) {
      options.add(setting.describe());
    }
    return options;
  }
}
