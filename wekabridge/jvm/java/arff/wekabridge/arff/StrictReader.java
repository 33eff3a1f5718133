package wekabridge.arff;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import weka.core.Attribute;
import weka.core.DateAttributeInfo;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader;

/**
 * Weka's parser, fed a block of lines at a time. It refuses what Weka would drop in silence, and
 * each refusal starts with the line on which the row starts.
 *
 * <p>Weka's constructor calls the methods below before any field initialiser would run.
 */
public final class StrictReader extends ArffLoader.ArffReader {
  private final Map<Integer, List<String>> bags = new HashMap<>();
  private String[] cells;
  private int[] places;
  private int size;
  private int bytesFed;
  private int linesBefore;
  private int line;
  private int column;
  private boolean sparseRow;
  private boolean anySparse;

  public StrictReader(byte[] header) throws IOException, ReflectiveOperationException {
    super(decode(header), 0, true);
    cells = new String[m_Data.numAttributes()];
    for (int j = 0; j < cells.length; j++) {
      if (m_Data.attribute(j).isRelationValued()) {
        bags.put(j, new ArrayList<>());
      }
    }
    readDatesInUtc(m_Data);
  }

  public void feed(byte[] lines, int firstLine) {
    m_Tokenizer = new StreamTokenizer(decode(lines));
    initTokenizer();
    linesBefore = firstLine - 1;
    bytesFed = lines.length;
  }

  /**
   * About `count` cells of the rows fed, end to end, each row followed by its weight. Only the
   * cells that a sparse row lists are there.
   */
  public double[] next(int count) throws IOException {
    int room = Math.min(count, bytesFed) + cells.length + 1;
    double[] out = new double[room];
    places = new int[room];
    for (size = 0; size + cells.length < room; ) {
      Instance row;
      try {
        row = readInstance(m_Data);
      } catch (IOException | RuntimeException error) {
        throw new IOException("line " + line + ": " + error.getMessage());
      }
      if (row == null) {
        break;
      }
      for (int k = 0; k < row.numValues(); k++) {
        places[size] = row.index(k);
        out[size++] = row.valueSparse(k);
      }
      places[size] = cells.length;
      out[size++] = row.weight();
      for (Map.Entry<Integer, List<String>> bag : bags.entrySet()) {
        if (bag.getValue().size() < m_Data.attribute(bag.getKey()).numValues()) {
          bag.getValue().add(cells[bag.getKey()]);
        }
      }
    }
    return Arrays.copyOf(out, size);
  }

  /** The column of each cell that `next` last gave. A weight's is the one after the last. */
  public int[] columns() {
    return Arrays.copyOf(places, size);
  }

  public boolean sparse() {
    return anySparse;
  }

  /** The relation and its columns as JSON, with the strings and bags read so far. */
  public String describe() {
    return HeaderJson.of(m_Data, bags);
  }

  @Override
  protected void readHeader(int capacity) throws IOException {
    try {
      super.readHeader(capacity);
    } catch (IOException | RuntimeException error) {
      throw new IOException("line " + line + ": " + error.getMessage());
    }
  }

  @Override
  protected void getFirstToken() throws IOException {
    super.getFirstToken();
    if (cells != null || m_Tokenizer.ttype != '{') {
      line = linesBefore + m_Tokenizer.lineno();
    }
    if (cells != null) {
      sparseRow = m_Tokenizer.ttype == '{';
      anySparse |= sparseRow;
      column = 0;
      cells[0] = m_Tokenizer.sval;
    }
  }

  @Override
  protected void getIndex() throws IOException {
    super.getIndex();
    if (m_Tokenizer.ttype != '}') {
      try {
        column = Integer.parseInt(m_Tokenizer.sval) - 1;
      } catch (NumberFormatException error) {
        throw new IOException(token() + " is not the index of a column");
      }
    }
  }

  @Override
  protected void getNextToken() throws IOException {
    super.getNextToken();
    if (cells != null) {
      cells[++column] = m_Tokenizer.sval;
    }
  }

  @Override
  protected double getInstanceWeight() throws IOException {
    int next = m_Tokenizer.nextToken();
    if (next == StreamTokenizer.TT_EOL || next == StreamTokenizer.TT_EOF) {
      return Double.NaN;
    }
    if (next != '{') {
      throw new IOException("extra value " + token() + " after the last column");
    }
    m_Tokenizer.pushBack();
    double weight = super.getInstanceWeight();
    if (!(weight >= 0) || Double.isInfinite(weight)) {
      throw new IOException("a row's weight must be a finite number, 0 or more");
    }
    return weight;
  }

  @Override
  protected void errorMessage(String message) throws IOException {
    if (message.startsWith("premature end") && cells != null) {
      throw new IOException(
          sparseRow
              ? "the sparse row has no closing brace"
              : "the row has " + (column + 1) + " values, and there are " + cells.length
                  + " columns (write ? for a missing value)");
    }
    boolean inCell = cells != null && !message.contains("ind");
    String where = inCell ? " in column '" + m_Data.attribute(column).name() + "'" : "";
    throw new IOException(message + ": read " + token() + where);
  }

  private String token() {
    if (m_Tokenizer.ttype == StreamTokenizer.TT_EOL) {
      return "the end of the line";
    }
    String text = m_Tokenizer.sval == null ? "" + (char) m_Tokenizer.ttype : m_Tokenizer.sval;
    return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
  }

  private static StringReader decode(byte[] text) {
    // Weka never returns from a declaration that the end of the file cuts short.
    return new StringReader(new String(text, StandardCharsets.UTF_8) + "\n") {
      private final char[] block = new char[8192];
      private int at;
      private int end;

      // The tokenizer asks for one character at a time, and the inherited method locks for each.
      @Override
      public int read() throws IOException {
        if (at >= end) {
          at = 0;
          end = read(block, 0, block.length);
        }
        return end < 0 ? -1 : block[at++];
      }
    };
  }

  /** Weka takes the JVM's zone and language, and has no setter for either. */
  private static void readDatesInUtc(Instances header) throws ReflectiveOperationException {
    for (int j = 0; j < header.numAttributes(); j++) {
      Attribute attribute = header.attribute(j);
      if (attribute.isRelationValued()) {
        readDatesInUtc(attribute.relation());
      } else if (attribute.isDate()) {
        SimpleDateFormat format = new SimpleDateFormat(attribute.getDateFormat(), Locale.US);
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        format.setLenient(false);
        Object info = open(Attribute.class, "m_AttributeInfo").get(attribute);
        open(DateAttributeInfo.class, "m_DateFormat").set(info, format);
      }
    }
  }

  private static Field open(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
