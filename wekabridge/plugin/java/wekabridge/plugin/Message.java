package wekabridge.plugin;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What crosses the pipe: a count of parts, then each part's length and bytes. */
final class Message {
  private final List<byte[]> parts = new ArrayList<>();

  Message add(byte[] part) {
    parts.add(part);
    return this;
  }

  Message addText(Object text) {
    return add(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** A whole message as one part. */
  Message add(Message inner) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    inner.write(new DataOutputStream(bytes));
    return add(bytes.toByteArray());
  }

  byte[] part(int position) {
    return parts.get(position);
  }

  String text(int position) {
    return new String(part(position), StandardCharsets.UTF_8);
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(parts.size());
    for (byte[] part : parts) {
      out.writeInt(part.length);
      out.write(part);
    }
    out.flush();
  }

  static Message read(DataInputStream in) throws IOException {
    Message message = new Message();
    for (int left = in.readInt(); left > 0; left--) {
      byte[] part = new byte[in.readInt()];
      in.readFully(part);
      message.add(part);
    }
    return message;
  }
}
