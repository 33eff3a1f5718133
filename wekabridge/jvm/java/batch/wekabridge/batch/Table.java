package wekabridge.batch;

import weka.core.DenseInstance;
import weka.core.Instances;

/** Rows held once. Every sample shares their arrays, which Weka copies before it writes. */
public final class Table {
  final Instances header;
  private final double[][] cells;
  private int size;

  public Table(Instances header, int capacity) {
    this.header = header;
    cells = new double[capacity][];
  }

  /** Adds rows, given one after another. A negative label is a missing class. */
  public void append(double[] inputs, int[] labels) {
    int width = header.classIndex();
    for (int i = 0; i < labels.length; i++) {
      double[] row = new double[width + 1];
      System.arraycopy(inputs, i * width, row, 0, width);
      row[width] = classValue(labels[i]);
      cells[size++] = row;
    }
  }

  /** Null stands for every row, for weights of 1, and for the table's own labels. */
  public Instances select(int[] rows, double[] weights, int[] labels) {
    int count = rows == null ? size : rows.length;
    Instances data = new Instances(header, count);
    for (int i = 0; i < count; i++) {
      double[] row = cells[rows == null ? i : rows[i]];
      if (labels != null && row[header.classIndex()] != labels[i]) {
        row = row.clone();
        row[header.classIndex()] = classValue(labels[i]);
      }
      data.add(new DenseInstance(weights == null ? 1 : weights[i], row));
    }
    return data;
  }

  private static double classValue(int label) {
    return label < 0 ? Double.NaN : label;
  }
}
