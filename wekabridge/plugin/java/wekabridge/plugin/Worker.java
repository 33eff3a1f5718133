package wekabridge.plugin;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import weka.core.WekaException;

/**
 * The Python child that every classifier in this Weka shares. It uses all cores for one request,
 * so requests take turns. It exits when its input closes, which happens however Weka ends.
 */
final class Worker {
  /** The same as in wekabridge/plugin/pipe.py. */
  private static final String GREETING = "wekabridge-pipe ";
  private static final char PROTOCOL = '2';
  private static final int LINES_KEPT = 8;
  private static final int WIDEST_LINE = 300;

  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static Worker current;

  private final String python;
  private final Process process;
  /** A thread blocked on a pipe ignores Stop, so the caller only waits for this one. */
  private final ExecutorService courier = Executors.newSingleThreadExecutor(Worker::daemon);
  private final Thread listener = daemon(this::listen);
  private final Deque<String> lastLines = new ArrayDeque<>();
  private volatile boolean greeted;

  private Worker() throws WekaException {
    python = Launch.interpreter();
    try {
      process = Launch.start(python);
    } catch (IOException failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      throw cannotStart(cause.getMessage() + "\n");
    }
    listener.start();
  }

  /** The reply, whose first part says what kind it is. An error reply is thrown. */
  static Message ask(Message request) throws Exception {
    Message reply;
    try {
      TURN.lockInterruptibly();
      try {
        reply = exchange(request);
      } finally {
        TURN.unlock();
      }
    } catch (InterruptedException stop) {
      throw new InterruptedException("Stopped.");
    }
    if (reply.text(0).equals("error")) {
      throw new WekaException(reply.text(1));
    }
    return reply;
  }

  /** Has the worker start and load what the scheme needs, without waiting for it. */
  static void prepare(String scheme) {
    Runnable request =
        () -> {
          try {
            ask(new Message().addText("prepare").addText("").addText(scheme));
          } catch (Exception failure) {
            // Training will meet the same failure, and report it.
          }
        };
    daemon(request).start();
  }

  private static Message exchange(Message request) throws Exception {
    if (current != null && !current.process.isAlive()) {
      discard();
    }
    if (current == null) {
      current = new Worker();
    }
    Worker worker = current;
    Message reply = null;
    try {
      reply = worker.courier.submit(() -> worker.carry(request)).get();
      return reply;
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof IOException) {
        throw worker.ended();
      }
      throw failure.getCause() instanceof WekaException ? (Exception) failure.getCause() : failure;
    } finally {
      // After half an exchange, the next reply could be the answer to this request.
      if (reply == null) {
        discard();
      }
    }
  }

  private static void discard() {
    current.process.destroyForcibly();
    current.courier.shutdown();
    current = null;
  }

  private Message carry(Message request) throws IOException, WekaException {
    if (!greeted) {
      awaitGreeting();
    }
    request.write(new DataOutputStream(process.getOutputStream()));
    return Message.read(new DataInputStream(process.getInputStream()));
  }

  /** Skips whatever Python printed before the worker could take over its standard output. */
  private void awaitGreeting() throws IOException, WekaException {
    StringBuilder printed = new StringBuilder();
    while (printed.indexOf(GREETING, printed.length() - GREETING.length()) < 0) {
      printed.append(nextCharacter());
    }
    if (nextCharacter() != PROTOCOL) {
      throw new WekaException(
          "This plugin is from another release than the wekabridge of " + python + ".\n"
              + Launch.REINSTALL + "\nThen restart Weka.");
    }
    greeted = true;
  }

  private char nextCharacter() throws IOException {
    int next = process.getInputStream().read();
    if (next < 0) {
      throw new EOFException();
    }
    return (char) next;
  }

  /** Passes on what the worker prints, and keeps the end of it for a message. */
  private void listen() {
    Reader printed = new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8);
    try (BufferedReader lines = new BufferedReader(printed)) {
      for (String line; (line = lines.readLine()) != null; ) {
        System.err.println(line);
        synchronized (lastLines) {
          lastLines.add(line.substring(0, Math.min(line.length(), WIDEST_LINE)) + "\n");
          if (lastLines.size() > LINES_KEPT) {
            lastLines.remove();
          }
        }
      }
    } catch (IOException closed) {
      // The worker was discarded.
    }
  }

  private WekaException ended() throws InterruptedException {
    boolean exited = process.waitFor(5, TimeUnit.SECONDS);
    listener.join(2000);
    String printed;
    synchronized (lastLines) {
      printed = String.join("", lastLines);
    }
    boolean killed = exited && process.exitValue() > 128;
    if (!greeted && !killed) {
      return cannotStart(printed);
    }
    return new WekaException(
        "The Python worker ended unexpectedly"
            + (exited ? ", with status " + process.exitValue() : "") + ".\n" + printed
            + "Run again: a new worker will start.\n"
            + "If it ends again, memory is the likely cause: use fewer rows or members.");
  }

  private WekaException cannotStart(String output) {
    return new WekaException(
        "Cannot start wekabridge with the Python at " + python + "\n" + output + Launch.REINSTALL);
  }

  private static Thread daemon(Runnable body) {
    Thread thread = new Thread(body, "wekabridge-worker");
    thread.setDaemon(true);
    return thread;
  }
}
