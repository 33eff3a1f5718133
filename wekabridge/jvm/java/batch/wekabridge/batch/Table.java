package wekabridge.batch;

import java.util.Arrays;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/** Rows held once. Every sample shares their arrays, which Weka copies before it writes. */
public final class Table {
  final Instances header;
  private final Instance[] held;
  private int size;

  public Table(Instances header, int capacity) {
    this.header = header;
    held = new Instance[capacity];
  }

  /** Adds rows, given one after another. A negative label is a missing class. */
  public void append(double[] inputs, int[] labels) {
    int width = header.classIndex();
    for (int i = 0; i < labels.length; i++) {
      double[] row = new double[width + 1];
      System.arraycopy(inputs, i * width, row, 0, width);
      row[width] = classValue(labels[i]);
      held[size++] = new DenseInstance(1, row);
    }
  }

  /** Adds sparse rows. Row i has the cells and columns from starts[i] to starts[i + 1]. */
  public void appendSparse(double[] inputs, int[] columns, int[] starts, int[] labels) {
    for (int i = 0; i < labels.length; i++) {
      double[] row = Arrays.copyOfRange(inputs, starts[i], starts[i + 1] + 1);
      int[] places = Arrays.copyOfRange(columns, starts[i], starts[i + 1] + 1);
      row[row.length - 1] = classValue(labels[i]);
      places[row.length - 1] = header.classIndex();
      held[size++] = new SparseInstance(1, row, places, header.numAttributes());
    }
  }

  /** Null stands for every row, for weights of 1, and for the table's own labels. */
  public Instances select(int[] rows, double[] weights, int[] labels) {
    int count = rows == null ? size : rows.length;
    Instances data = new Instances(header, count);
    for (int i = 0; i < count; i++) {
      data.add(held[rows == null ? i : rows[i]]);
      Instance row = data.instance(i);
      if (weights != null) {
        row.setWeight(weights[i]);
      }
      if (labels != null && row.classValue() != labels[i]) {
        row.setClassValue(classValue(labels[i]));
      }
    }
    return data;
  }

  private static double classValue(int label) {
    return label < 0 ? Double.NaN : label;
  }
}
