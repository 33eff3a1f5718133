package wekabridge.batch;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.StreamCorruptedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import weka.classifiers.Classifier;
import weka.classifiers.misc.InputMappedClassifier;
import weka.core.WekaPackageClassLoaderManager;

/** Java serialisation through a class allow-list, applied when writing as well as reading. */
public final class Freezer {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "weka\\.(classifiers|clusterers|core|filters|estimators|attributeSelection)\\..*"
              + "|wekabridge\\.batch\\.Rearranged"
              + "|wekabridge\\.plugin\\.(PythonClassifier|PythonFilter|Trained|Layout|Measure(\\$\\w+)?)"
              + "|weka\\.experiment\\.Stats"
              + "|no\\.uib\\.cipr\\.matrix\\.([A-Za-z]*(Matrix|Vector)|UpLo|Diag)"
              + "|java\\.lang\\.(Object|String|StringBuffer|Enum|Number|Boolean|Character"
              + "|Byte|Short|Integer|Long|Float|Double)"
              + "|java\\.util\\.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|BitSet|Random"
              + "|HashMap|LinkedHashMap|TreeMap|Hashtable|Properties|HashSet|LinkedHashSet|TreeSet"
              + "|Arrays\\$ArrayList|concurrent\\.atomic\\.AtomicInteger"
              + "|Date|Locale|Calendar|GregorianCalendar|TimeZone|SimpleTimeZone)"
              + "|java\\.text\\.(Format|(Date|Decimal)Format(Symbols)?|(SimpleDate|Number)Format)"
              + "|java\\.math\\.RoundingMode|sun\\.util\\.calendar\\.ZoneInfo"
              + "|java\\.io\\.File|[BCDFIJSZ]");

  /** Parts of Weka that run scripts, open files or connections, or deserialise on their own. */
  private static final Pattern REFUSED =
      Pattern.compile(
          "weka\\.(core\\.(SerializedObject|(scripting|converters|xml|packageManagement)\\..*)"
              + "|classifiers\\.(misc\\.SerializedClassifier|scripting\\..*)"
              + "|filters\\.(supervised\\.attribute\\.AddClassification|unsupervised\\.attribute"
              + "\\.(AddCluster|(FixedDictionary)?StringToWordVector)))");

  private static final byte[] ZIP_MAGIC = {'P', 'K', 3, 4};

  /** Serialisation recurses several calls deep for each level of a tree. */
  private static final long STACK_BYTES = 256L << 20;

  /** The plugin's models that were met. Each is in our own format, for the caller to check. */
  public final List<byte[]> archives = new ArrayList<>();

  private final String[] alsoAllowed;

  /** Classes that start with one of these prefixes pass too. */
  public Freezer(String[] alsoAllowed) {
    this.alsoAllowed = alsoAllowed;
  }

  public byte[] freeze(Member[] members) throws Throwable {
    return onDeepStack(
        () -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          try (ObjectOutputStream out = new Output(bytes)) {
            out.writeInt(members.length);
            for (Member member : members) {
              synchronized (member) {
                out.writeObject(member.classifier);
              }
            }
          }
          return bytes.toByteArray();
        });
  }

  public Member[] thaw(byte[] frozen) throws Throwable {
    return onDeepStack(
        () -> {
          ObjectInputStream in = new Input(new ByteArrayInputStream(frozen));
          List<Member> members = new ArrayList<>();
          for (int left = in.readInt(); left > 0; left--) {
            members.add(new Member((Classifier) in.readObject()));
          }
          return members.toArray(new Member[0]);
        });
  }

  /** A file that Weka saved: the model and then, if it was saved too, the training header. */
  public Object[] open(byte[] file) throws Throwable {
    return onDeepStack(
        () -> {
          ByteArrayInputStream bytes = new ByteArrayInputStream(file);
          ObjectInputStream in = new Input(bytes);
          return new Object[] {in.readObject(), bytes.available() > 0 ? in.readObject() : null};
        });
  }

  private final class Output extends ObjectOutputStream {
    Output(ByteArrayOutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected void annotateClass(Class<?> type) {
      check(type.getName());
    }

    @Override
    protected Object replaceObject(Object object) throws IOException {
      return inspect(object);
    }
  }

  private final class Input extends ObjectInputStream {
    Input(ByteArrayInputStream bytes) throws IOException {
      super(bytes);
      enableResolveObject(true);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass stored) throws IOException {
      check(stored.getName());
      try {
        return super.resolveClass(stored);
      } catch (ClassNotFoundException notInWeka) {
        return fromPackages(stored.getName());
      }
    }

    @Override
    protected Class<?> resolveProxyClass(String[] interfaces) {
      throw new SecurityException("a proxy class is outside the allow-list");
    }

    @Override
    protected Object resolveObject(Object object) throws IOException {
      return inspect(object);
    }
  }

  private void check(String stored) {
    String name = stored.replaceFirst("^\\[+L?", "").replace(";", "");
    if (!ALLOWED.matcher(name).matches() || REFUSED.matcher(name).matches()) {
      refuseUnlessTrusted(name);
    }
  }

  private Object inspect(Object object) {
    if (object instanceof byte[]) {
      byte[] bytes = (byte[]) object;
      if (Arrays.equals(Arrays.copyOf(bytes, ZIP_MAGIC.length), ZIP_MAGIC)) {
        archives.add(bytes);
      }
    } else if (object instanceof InputMappedClassifier) {
      // The Explorer adds this wrapper by itself. Given a path, it would open another model.
      String path = ((InputMappedClassifier) object).getModelPath();
      if (path != null && !path.isEmpty()) {
        refuseUnlessTrusted(object.getClass().getName());
      }
    }
    return object;
  }

  private void refuseUnlessTrusted(String name) {
    if (Arrays.stream(alsoAllowed).noneMatch(name::startsWith)) {
      throw new SecurityException(
          "the class " + name + " is outside the allow-list; if you trust it, name it in "
              + "WEKABRIDGE_ALLOW_CLASSES");
    }
  }

  private static Class<?> fromPackages(String name) {
    Packages.load();
    try {
      return WekaPackageClassLoaderManager.forName(name);
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException(
          "it needs the class " + name + ": install the Weka package that has it");
    }
  }

  private static <T> T onDeepStack(Callable<T> work) throws Throwable {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(null, task, "wekabridge-freezer", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (ExecutionException failure) {
      Throwable cause = failure.getCause();
      boolean damage = cause instanceof EOFException || cause instanceof StreamCorruptedException;
      throw damage ? new IOException("it is truncated or damaged") : cause;
    }
  }
}
