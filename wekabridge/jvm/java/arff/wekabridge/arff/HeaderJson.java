package wekabridge.arff;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import weka.core.Attribute;
import weka.core.Instances;

/** A header as one string, so that a million labels cross into Python in one call. */
final class HeaderJson {
  private final StringBuilder out = new StringBuilder();

  private HeaderJson() {}

  /** [relation, columns], a column being [name, type, values, format, weight, columns]. */
  static String of(Instances header, Map<Integer, List<String>> bags) {
    HeaderJson json = new HeaderJson();
    json.out.append('[');
    json.text(header.relationName()).append(',');
    json.columns(header, bags);
    return json.out.append(']').toString();
  }

  private void columns(Instances header, Map<Integer, List<String>> bags) {
    out.append('[');
    for (int j = 0; j < header.numAttributes(); j++) {
      Attribute column = header.attribute(j);
      out.append(j == 0 ? "[" : ",[");
      text(column.name()).append(',');
      text(Attribute.typeToString(column)).append(",[");
      List<String> texts = bags.getOrDefault(j, Collections.emptyList());
      boolean relational = column.isRelationValued();
      for (int k = 0; k < (relational ? texts.size() : column.numValues()); k++) {
        out.append(k == 0 ? "" : ",");
        text(relational ? texts.get(k) : column.value(k));
      }
      out.append("],");
      text(column.getDateFormat()).append(',').append(column.weight()).append(',');
      if (relational) {
        columns(column.relation(), Collections.emptyMap());
      } else {
        out.append("[]");
      }
      out.append(']');
    }
    out.append(']');
  }

  private StringBuilder text(String value) {
    return out.append('"').append(value.replace("\\", "\\\\").replace("\"", "\\\"")).append('"');
  }
}
