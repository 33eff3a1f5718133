package wekabridge.batch;

import java.util.ArrayList;
import java.util.Arrays;
import weka.core.Attribute;
import weka.core.Instances;

/** Collects columns into a header whose last column is the class. */
public final class Columns {
  private final ArrayList<Attribute> attributes = new ArrayList<>();

  /** A numeric column has null for its labels. */
  public void add(String name, String[] labels, double weight) {
    Attribute column =
        labels == null ? new Attribute(name) : new Attribute(name, Arrays.asList(labels));
    column.setWeight(weight);
    attributes.add(column);
  }

  public Instances header() {
    Instances header = new Instances("data", attributes, 0);
    header.setClassIndex(attributes.size() - 1);
    return header;
  }
}
