package wekabridge.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import weka.classifiers.Classifier;

/** A batch of members to fit. */
public final class Fits {
  private final Recipe recipe;
  private final List<Callable<Classifier>> jobs = new ArrayList<>();

  public Fits(Recipe recipe) {
    this.recipe = recipe;
  }

  public void add(
      Table table, int[] rows, double[] weights, int[] labels, boolean reseeds, int seed) {
    jobs.add(() -> recipe.fit(table.select(rows, weights, labels), reseeds ? seed : null));
  }

  public Member[] run(int threads) throws Throwable {
    Member[] members = new Member[jobs.size()];
    Pool.forEach(members.length, threads, j -> members[j] = new Member(jobs.get(j).call()));
    return members;
  }
}
