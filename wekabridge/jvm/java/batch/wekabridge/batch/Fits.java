package wekabridge.batch;

import java.util.Arrays;

/** A batch of members to fit on one table. Member j has the rows from ends[j - 1] to ends[j]. */
public final class Fits {
  private final Recipe recipe;
  private final Table table;
  private final int[] ends;
  private final int[] rows;
  private final double[] weights;
  private final int[] labels;
  private final int[] seeds;
  private volatile boolean suited;

  /** Null stands for weights of 1, the table's own labels, and the classifier's own seed. */
  public Fits(
      Recipe recipe, Table table, int[] ends, int[] rows, double[] weights, int[] labels, int[] seeds) {
    this.recipe = recipe;
    this.table = table;
    this.ends = ends;
    this.rows = rows;
    this.weights = weights;
    this.labels = labels;
    this.seeds = seeds;
  }

  public Member[] run(int threads) throws Throwable {
    Heap.collectIfGrown();
    Member[] members = new Member[ends.length];
    Pool.forEach(members.length, threads, j -> members[j] = fit(j));
    return members;
  }

  private Member fit(int j) throws Exception {
    int from = j == 0 ? 0 : ends[j - 1];
    Member member =
        new Member(
            recipe.fit(
                table.select(
                    Arrays.copyOfRange(rows, from, ends[j]),
                    weights == null ? null : Arrays.copyOfRange(weights, from, ends[j]),
                    labels == null ? null : Arrays.copyOfRange(labels, from, ends[j])),
                seeds == null ? null : seeds[j],
                suited));
    suited = true;
    return member;
  }
}
