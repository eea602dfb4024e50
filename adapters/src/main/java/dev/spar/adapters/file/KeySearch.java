package dev.spar.adapters.file;

import dev.spar.adapters.file.WantedKeys.Infinity;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.MemberExpr;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass of {@code iselect}: keeps the wanted rows of what is read, and checks their order. */
public final class KeySearch {
  /** The wanted rows of a batch, and the least and greatest key of all its rows. */
  private record Found(Seq rows, @Nullable Object least, @Nullable Object most) {}

  private final DataFile file;
  private final MemberExpr key;
  private final WantedKeys wanted;
  private final Execution run;
  private @Nullable Object latestKey = Infinity.BELOW;

  public KeySearch(DataFile file, MemberExpr key, WantedKeys wanted, Execution run) {
    this.file = file;
    this.key = key;
    this.wanted = wanted;
    this.run = run;
    key.start(run);
  }

  /** Whether a key may read the field of this name. */
  public static boolean reads(MemberExpr key, String field) {
    Traits traits = key.traits();
    return traits.has(Traits.Flag.MEMBER)
        || traits.has(Traits.Flag.NUMBERED_FIELD)
        || traits.has(Traits.Flag.OPAQUE)
        || traits.names().contains(field);
  }

  /**
   * @param rows whole tables that have the fields of the key and of the output
   * @param sources for each field of the output, its place in those tables
   */
  public Operator filter(Operator rows, Shape output, int[] sources) {
    Pull<Found> found = run.read(rows, batch -> select(batch, output, sources));
    return Operators.of(() -> inOrder(found.next()), found::close);
  }

  private Found select(Batch batch, Shape output, int[] sources) {
    Seq rows = batch.members();
    Column keys = rows.isEmpty() ? Column.empty() : key.values(batch);
    requireAscending(keys);
    int[] taken = rows.isEmpty() ? new int[0] : wanted.rowsIn(keys);
    Column[] fields = new Column[sources.length];
    for (int field = 0; field < fields.length; field++) {
      Column all = Objects.requireNonNull(rows.home()).column(sources[field]);
      fields[field] = taken.length == all.size() ? all.share() : all.gather(taken);
    }
    Seq found = run.table(output, fields, taken.length);
    return rows.isEmpty()
        ? new Found(found, Infinity.ABOVE, Infinity.BELOW)
        : new Found(found, keys.get(0), keys.get(keys.size() - 1));
  }

  private void requireAscending(Column keys) {
    long[] words =
        keys instanceof WordColumn plain && plain.tags() == null && keys.type() != Type.FLOAT
            ? plain.words()
            : null;
    for (int row = 1; row < keys.size(); row++) {
      if (words == null || words[row - 1] > words[row]) {
        requireOrder(keys.get(row - 1), keys.get(row));
      }
    }
  }

  private @Nullable Batch inOrder(@Nullable Found found) {
    if (found == null) {
      return null;
    }
    Seq rows = found.rows();
    requireOrder(latestKey, found.least());
    boolean firstIsRepeat =
        !wanted.repeats()
            && WantedKeys.compare(latestKey, found.least()) == 0
            && wanted.countWithin(latestKey, latestKey) > 0;
    latestKey = found.most() == Infinity.BELOW ? latestKey : found.most();
    return Batch.of(
        firstIsRepeat ? Seq.table(rows.home(), rows.column().slice(1, rows.size())) : rows);
  }

  public void requireOrder(@Nullable Object earlier, @Nullable Object later) {
    if (WantedKeys.compare(earlier, later) > 0) {
      throw WantedKeys.outOfOrder(
          "the keys of " + file.name(),
          earlier,
          later,
          "Sort the file by " + key + " first, with sortx.");
    }
  }
}
