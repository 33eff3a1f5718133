package wekabridge.plugin;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.UUID;
import weka.core.Instance;
import weka.core.Instances;

/** A fitted model, whole: any worker can score with it, in this Weka or another. */
final class Trained implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int ROWS_PER_REQUEST = 1 << 17;

  final byte[] archive;
  final String text;
  /** Empty if the model has no tree. */
  final String graph;
  /** Of all the worker's threads. */
  final double cpuSeconds;

  /** Lets a worker that already holds the model skip loading it. */
  private final String key = UUID.randomUUID().toString();
  private final Layout layout;

  Trained(String scheme, Instances data) throws Exception {
    layout = new Layout(data);
    Message request = new Message().addText("train").addText(key).addText(scheme);
    layout.addColumns(request);
    layout.addRows(request, data);
    Message reply = Worker.ask(request);
    archive = reply.part(1);
    String notices = layout.notices() + reply.text(2);
    text = notices + (notices.isEmpty() ? "" : "\n") + reply.text(3) + "\n";
    graph = reply.text(4);
    cpuSeconds = Double.parseDouble(reply.text(5));
  }

  double[][] scores(List<Instance> rows) throws Exception {
    double[][] scores = new double[rows.size()][layout.classes()];
    for (int start = 0; start < scores.length; start += ROWS_PER_REQUEST) {
      int end = Math.min(scores.length, start + ROWS_PER_REQUEST);
      layout.check(rows.get(start));
      DoubleBuffer flat = flatScores(rows.subList(start, end));
      for (int i = start; i < end; i++) {
        flat.get(scores[i]);
      }
    }
    return scores;
  }

  private DoubleBuffer flatScores(List<Instance> rows) throws Exception {
    Message reply = ask(new byte[0], rows);
    if (reply.text(0).equals("unknown")) {
      reply = ask(archive, rows);
    }
    return ByteBuffer.wrap(reply.part(1)).order(ByteOrder.LITTLE_ENDIAN).asDoubleBuffer();
  }

  private Message ask(byte[] model, List<Instance> rows) throws Exception {
    Message request = new Message().addText("score").addText(key).add(model);
    layout.addRows(request, rows);
    return Worker.ask(request);
  }
}
