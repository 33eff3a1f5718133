package wekabridge.plugin;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.CostMatrix;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.Utils;
import weka.core.WekaException;

/**
 * One option as Python declares it: how its value reads from the command line and prints again.
 * Python judges the values, when a model is built.
 */
public abstract class Setting {
  final String flag;
  private final String allowed;
  private final String help;
  private final String[] defaults;

  Setting(String flag, String allowed, String help, String... defaults) {
    this.flag = flag;
    this.allowed = allowed;
    this.help = help;
    this.defaults = defaults;
  }

  /** The value of these texts, one for each time that the flag is given. */
  abstract Object parse(List<String> texts) throws Exception;

  List<String> words(Object value) {
    String text = value.toString();
    return text.isEmpty() ? Collections.emptyList() : Arrays.asList(flag, text);
  }

  List<String> wordsIfChanged(Object value) {
    return value.toString().equals(defaults[0]) ? Collections.emptyList() : words(value);
  }

  Object defaultValue() throws Exception {
    return parse(Arrays.asList(defaults));
  }

  /** Takes this option out of `options`, as Weka expects of setOptions. */
  Object read(String[] options) throws Exception {
    List<String> texts = take(options);
    if (texts.size() > 1 && !(this instanceof Learners)) {
      throw new WekaException(flag + " is given twice");
    }
    try {
      return texts.isEmpty() ? defaultValue() : parse(texts);
    } catch (IllegalArgumentException | IOException unreadable) {
      throw new WekaException(flag + " must be " + allowed + ", not '" + texts.get(0) + "'");
    }
  }

  List<String> take(String[] options) throws Exception {
    List<String> texts = new ArrayList<>();
    while (Utils.getOptionPos(flag.substring(1), options) >= 0) {
      texts.add(Utils.getOption(flag.substring(1), options));
    }
    return texts;
  }

  Option describe() {
    String usual = String.join(", ", defaults);
    String text = "\t" + help + (usual.isEmpty() ? "" : "\n\t(default: " + usual + ")");
    boolean bare = this instanceof Switch;
    String synopsis = bare ? flag : flag + " <" + allowed + ">";
    return new Option(text, flag.substring(1), bare ? 0 : 1, synopsis);
  }

  /** Text, or a number that may be left blank. */
  public static final class Text extends Setting {
    public Text(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
    }

    @Override
    Object parse(List<String> texts) {
      return texts.get(0);
    }
  }

  public static final class Whole extends Setting {
    public Whole(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
    }

    @Override
    Object parse(List<String> texts) {
      return Integer.valueOf(texts.get(0));
    }
  }

  public static final class Real extends Setting {
    public Real(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
    }

    @Override
    Object parse(List<String> texts) {
      return Double.valueOf(texts.get(0));
    }
  }

  public static final class Switch extends Setting {
    public Switch(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
    }

    @Override
    Object parse(List<String> texts) {
      return texts.contains(flag);
    }

    @Override
    List<String> take(String[] options) throws Exception {
      return Collections.nCopies(Utils.getFlag(flag.substring(1), options) ? 1 : 0, flag);
    }

    @Override
    List<String> words(Object value) {
      return Collections.nCopies((Boolean) value ? 1 : 0, flag);
    }
  }

  /** The value is the choice's text, which stays right if a release reorders the choices. */
  public static final class Choice extends Setting {
    private final List<String> choices;
    private final Tag[] tags;

    public Choice(String flag, String allowed, String help, String usual, String... choices) {
      super(flag, allowed, help, usual);
      this.choices = Arrays.asList(choices);
      tags = new Tag[choices.length];
      Arrays.setAll(tags, j -> new Tag(j, choices[j]));
    }

    public SelectedTag tag(Object value) {
      return new SelectedTag(choices.indexOf(value), tags);
    }

    @Override
    Object parse(List<String> texts) {
      if (!choices.contains(texts.get(0))) {
        throw new IllegalArgumentException();
      }
      return texts.get(0);
    }
  }

  /** Weka's editor cannot show no matrix, so 1 x 1 stands for none. */
  public static final class Costs extends Setting {
    public Costs(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
    }

    @Override
    Object defaultValue() {
      return new CostMatrix(1);
    }

    @Override
    Object parse(List<String> texts) throws Exception {
      String text = texts.get(0).trim();
      CostMatrix matrix = text.startsWith("[") ? inline(text) : fromFile(text);
      if (matrix.size() < 2) {
        throw new IllegalArgumentException();
      }
      return matrix;
    }

    @Override
    List<String> words(Object value) {
      CostMatrix matrix = (CostMatrix) value;
      return super.words(matrix.size() < 2 ? "" : matrix.toMatlab());
    }

    private static CostMatrix inline(String text) {
      String[] rows = text.replaceAll("[\\[\\],]", " ").split(";");
      CostMatrix matrix = new CostMatrix(rows.length);
      for (int i = 0; i < rows.length; i++) {
        String[] cells = rows[i].trim().split("\\s+");
        if (cells.length != rows.length) {
          throw new IllegalArgumentException();
        }
        for (int j = 0; j < cells.length; j++) {
          matrix.setElement(i, j, Double.parseDouble(cells[j]));
        }
      }
      return matrix;
    }

    private static CostMatrix fromFile(String path) throws Exception {
      try (Reader reader = Files.newBufferedReader(Paths.get(path), StandardCharsets.ISO_8859_1)) {
        return new CostMatrix(reader);
      }
    }
  }

  /** A scheme in one word or, for -W, a name whose options follow "--". */
  public static final class Learner extends Setting {
    private final String usual;

    public Learner(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
      usual = defaults[0];
    }

    boolean isBase() {
      return flag.equals("-W");
    }

    @Override
    List<String> take(String[] options) throws Exception {
      List<String> texts = super.take(options);
      String rest = isBase() ? Utils.joinOptions(Utils.partitionOptions(options)) : "";
      if (!rest.isEmpty()) {
        String named = texts.isEmpty() ? usual.split(" ")[0] : texts.remove(0);
        texts.add(named + " " + rest);
      }
      return texts;
    }

    @Override
    Object parse(List<String> texts) throws Exception {
      return Schemes.read(texts.get(0));
    }

    @Override
    List<String> words(Object value) {
      if (!isBase()) {
        return super.words(Schemes.write((Classifier) value));
      }
      List<String> words = Schemes.options((Classifier) value);
      if (!words.isEmpty()) {
        words.add(0, "--");
      }
      words.addAll(0, super.words(value.getClass().getName()));
      return words;
    }
  }

  public static final class Learners extends Setting {
    public Learners(String flag, String allowed, String help, String... defaults) {
      super(flag, allowed, help, defaults);
    }

    @Override
    Object parse(List<String> texts) throws Exception {
      Classifier[] learners = new Classifier[texts.size()];
      for (int j = 0; j < learners.length; j++) {
        learners[j] = Schemes.read(texts.get(j));
      }
      return learners;
    }

    @Override
    List<String> words(Object value) {
      List<String> words = new ArrayList<>();
      for (Classifier learner : (Classifier[]) value) {
        words.addAll(super.words(Schemes.write(learner)));
      }
      // An empty scheme is refused. Without the flag, Python would use its default experts.
      return words.isEmpty() ? Arrays.asList(flag, " ") : words;
    }
  }
}
