package wekabridge.plugin;

import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.WekaException;

/** The training columns, and how rows of them are sent: the inputs, then the class and weight. */
final class Layout implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int CELLS_PER_PART = 1 << 20;
  private static final int SPARSE_CELL_BYTES = 2 * Integer.BYTES + Double.BYTES;

  private final Instances header;
  private final int[] inputs;

  Layout(Instances data) {
    header = data.stringFreeStructure();
    // A string is sent as its index: it is never learned from, but it may identify a person.
    inputs =
        IntStream.range(0, header.numAttributes())
            .filter(j -> j != header.classIndex() && !header.attribute(j).isRelationValued())
            .toArray();
  }

  int classes() {
    return header.numClasses();
  }

  /** A line for each column that is only carried along. */
  String notices() {
    StringBuilder lines = new StringBuilder();
    for (Attribute column : Collections.list(header.enumerateAttributes())) {
      if (!isLearned(column)) {
        lines.append("Notice: the ").append(Attribute.typeToString(column)).append(" column '");
        lines.append(column.name()).append("' is not learned from\n");
      }
    }
    return lines.toString();
  }

  /** As one part, so that the worker knows the same columns again without reading them. */
  void addColumns(Message message) throws IOException {
    Message columns = new Message().addText(inputs.length + 1);
    for (int j : inputs) {
      addColumn(columns, header.attribute(j));
    }
    addColumn(columns, header.classAttribute());
    message.add(columns);
  }

  void addRows(Message message, List<Instance> rows) {
    TimeZone[] zones = zones();
    // A date that a sparse row leaves out would still need its zone's offset.
    boolean sparse =
        rows.stream().anyMatch(row -> row instanceof SparseInstance)
            && Arrays.stream(zones).allMatch(zone -> zone == null);
    message.addText(sparse ? "sparse" : "dense");
    if (sparse) {
      addSparse(message, rows);
    } else {
      addDense(message, rows, zones);
    }
  }

  /** Each cell is its row, its place in the row, and its value. */
  private void addSparse(Message message, List<Instance> rows) {
    int[] places = new int[header.numAttributes()];
    Arrays.fill(places, -1);
    IntStream.range(0, inputs.length).forEach(k -> places[inputs[k]] = k);
    places[header.classIndex()] = inputs.length;
    message.addText(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      Instance row = rows.get(i);
      ByteBuffer bytes = ByteBuffer.allocate((row.numValues() + 1) * SPARSE_CELL_BYTES);
      bytes.order(ByteOrder.LITTLE_ENDIAN);
      for (int k = 0; k < row.numValues(); k++) {
        if (places[row.index(k)] >= 0) {
          bytes.putInt(i).putInt(places[row.index(k)]).putDouble(row.valueSparse(k));
        }
      }
      bytes.putInt(i).putInt(inputs.length + 1).putDouble(row.weight());
      message.add(Arrays.copyOf(bytes.array(), bytes.position()));
    }
  }

  private void addDense(Message message, List<Instance> rows, TimeZone[] zones) {
    int width = inputs.length + 2;
    int step = Math.max(1, CELLS_PER_PART / width);
    for (int start = 0; start < rows.size(); start += step) {
      List<Instance> block = rows.subList(start, Math.min(rows.size(), start + step));
      ByteBuffer bytes = ByteBuffer.allocate(block.size() * width * Double.BYTES);
      DoubleBuffer cells = bytes.order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
      for (Instance row : block) {
        for (int k = 0; k < inputs.length; k++) {
          double cell = row.value(inputs[k]);
          cells.put(zones[k] == null ? cell : cell + zones[k].getOffset((long) cell));
        }
        cells.put(row.value(header.classIndex())).put(row.weight());
      }
      message.add(bytes.array());
    }
  }

  /** Rows from cells as `addSparse` sends them. A relational column, which is not sent, is missing. */
  List<Instance> readRows(byte[] part, boolean sparse) {
    List<Instance> rows = new ArrayList<>();
    ByteBuffer bytes = ByteBuffer.wrap(part).order(ByteOrder.LITTLE_ENDIAN);
    TimeZone[] zones = zones();
    while (bytes.hasRemaining()) {
      double[] sent = new double[inputs.length + 2];
      // A row ends with its weight, which is never zero.
      while (sent[inputs.length + 1] == 0) {
        bytes.getInt();
        sent[bytes.getInt()] = bytes.getDouble();
      }
      double[] cells = new double[header.numAttributes()];
      Arrays.fill(cells, Double.NaN);
      for (int k = 0; k < inputs.length; k++) {
        boolean date = header.attribute(inputs[k]).isDate();
        double cell = date ? Math.rint(sent[k]) : sent[k];
        cells[inputs[k]] = zones[k] == null ? cell : cell - offsetBefore(zones[k], cell);
      }
      cells[header.classIndex()] = sent[inputs.length];
      double weight = sent[inputs.length + 1];
      rows.add(sparse ? new SparseInstance(weight, cells) : new DenseInstance(weight, cells));
    }
    return rows;
  }

  private static int offsetBefore(TimeZone zone, double shifted) {
    return zone.getOffset((long) shifted - zone.getOffset((long) shifted));
  }

  /** Cells go by position, so rows with other columns would be scored wrongly. */
  void check(Instance row) throws WekaException {
    String difference = null;
    if (row.numAttributes() != header.numAttributes()) {
      difference = "They have " + row.numAttributes() + ", not " + header.numAttributes() + ".";
    }
    for (int k = 0; difference == null && row.dataset() != null && k < inputs.length; k++) {
      Attribute trained = header.attribute(inputs[k]);
      Attribute given = row.attribute(inputs[k]);
      difference = trained == given ? null : trained.equalsMsg(given);
    }
    if (difference != null) {
      throw new WekaException("The rows do not have the training data's columns.\n" + difference);
    }
  }

  /**
   * Weka reads a date without a zone as local time, and the library reads it as UTC. Sending the
   * library's value makes a model mean the same in both, and in every time zone.
   */
  private TimeZone[] zones() {
    TimeZone[] zones = new TimeZone[inputs.length];
    for (int k = 0; k < inputs.length; k++) {
      Attribute column = header.attribute(inputs[k]);
      if (column.isDate() && !column.getDateFormat().replaceAll("'[^']*'", "").matches(".*[zZX].*")) {
        zones[k] = TimeZone.getDefault();
      }
    }
    return zones;
  }

  static void addColumn(Message message, Attribute column) {
    message.addText(column.name()).addText(Attribute.typeToString(column));
    message.addText(column.getDateFormat()).addText(column.weight()).addText(column.numValues());
    for (int k = 0; k < column.numValues(); k++) {
      message.addText(column.value(k));
    }
  }

  private static boolean isLearned(Attribute column) {
    return column.isNumeric() || column.isNominal();
  }
}
