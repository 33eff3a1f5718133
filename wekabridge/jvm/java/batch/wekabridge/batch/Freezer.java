package wekabridge.batch;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.Arrays;
import java.util.regex.Pattern;
import weka.classifiers.Classifier;
import weka.core.WekaPackageClassLoaderManager;

/** Java serialisation through a class allow-list, applied when writing as well as reading. */
public final class Freezer {
  private static final Pattern ALLOWED =
      Pattern.compile(
          "weka\\.(classifiers|clusterers|core|filters|estimators|attributeSelection)\\..*"
              + "|no\\.uib\\.cipr\\.matrix\\.[A-Za-z]*Matrix"
              + "|no\\.uib\\.cipr\\.matrix\\.[A-Za-z]*Vector"
              + "|java\\.lang\\.(Object|String|StringBuffer|Enum|Number|Boolean|Character"
              + "|Byte|Short|Integer|Long|Float|Double)"
              + "|java\\.util\\.(ArrayList|LinkedList|Vector|Stack|ArrayDeque|BitSet|Random"
              + "|HashMap|LinkedHashMap|TreeMap|Hashtable|Properties|HashSet|LinkedHashSet|TreeSet"
              + "|Arrays\\$ArrayList|concurrent\\.atomic\\.AtomicInteger)"
              + "|java\\.io\\.File|[BCDFIJSZ]");

  /** Parts of Weka that run scripts, open files or connections, or deserialise on their own. */
  private static final Pattern REFUSED =
      Pattern.compile(
          "weka\\.(core\\.(SerializedObject|(scripting|converters|xml|packageManagement)\\..*)"
              + "|classifiers\\.(misc\\.(SerializedClassifier|InputMappedClassifier)"
              + "|(scripting|imbalance)\\..*)"
              + "|filters\\.(supervised\\.attribute\\.AddClassification"
              + "|unsupervised\\.attribute\\.AddCluster))");

  private final String[] alsoAllowed;

  /** Classes that start with one of these prefixes pass too. */
  public Freezer(String[] alsoAllowed) {
    this.alsoAllowed = alsoAllowed;
  }

  public byte[] freeze(Member[] members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            check(type.getName());
          }
        }) {
      out.writeInt(members.length);
      for (Member member : members) {
        synchronized (member) {
          out.writeObject(member.classifier);
        }
      }
    }
    return bytes.toByteArray();
  }

  public Member[] thaw(byte[] frozen) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(frozen)) {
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
        }) {
      Member[] members = new Member[Math.min(in.readInt(), frozen.length)];
      for (int j = 0; j < members.length; j++) {
        members[j] = new Member((Classifier) in.readObject());
      }
      return members;
    }
  }

  private void check(String stored) {
    String name = stored.replaceFirst("^\\[+L?", "").replace(";", "");
    boolean listed = ALLOWED.matcher(name).matches() && !REFUSED.matcher(name).matches();
    if (!listed && Arrays.stream(alsoAllowed).noneMatch(name::startsWith)) {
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
}
