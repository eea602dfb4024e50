package dev.spar.runtime.library.table;

import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions on trees, in which a field of each record refers to its parent. */
public final class TreeFunctions {
  private static final int USUAL_DEPTH = 1000;

  private TreeFunctions() {}

  @SplFunction(
      form = "r.prior(parent, ancestor, depth)",
      doc =
          "The record and those above it, up to the root or to just below an ancestor. Null if"
              + " that is not above it, or further than depth (by default 1000).")
  @Example(spl = "{n:2,up:{n:1,up:null}}.prior(up).(n)", gives = "[2, 1]")
  public static @Nullable Seq prior(
      Rec record,
      FieldName parent,
      @Nullable Rec ancestor,
      @Nullable Integer depth,
      Context context) {
    List<Rec> path = new ArrayList<>();
    return climb(record, parent, ancestor, depth, path, context) ? Seq.copyOf(path) : null;
  }

  /** Whether it reaches the ancestor; the path gets the records on the way. */
  private static boolean climb(
      Rec from,
      FieldName parent,
      @Nullable Rec ancestor,
      @Nullable Integer depth,
      List<Rec> path,
      Context context) {
    int longest = depth == null ? USUAL_DEPTH : depth;
    Rec record = from;
    while (record != null && !Objects.equals(record, ancestor) && path.size() < longest) {
      context.job().checkCancelled();
      path.add(record);
      record = parentOf(record, parent);
    }
    return Objects.equals(record, ancestor);
  }

  private static @Nullable Rec parentOf(Rec record, FieldName parent) {
    Object value = record.get(parent.requireIn(record.shape()));
    if (value != null && !(value instanceof Rec)) {
      throw SplException.typeMismatch(
              "the field " + parent + " must refer to a record, but is " + Values.describe(value))
          .hint("Turn keys into references with switch.");
    }
    return (Rec) value;
  }

  @SplFunction(
      form = "P.nodes(parent, ancestor, depth)",
      doc = "The records below an ancestor, at most depth (by default 1000) levels down.")
  @Example(spl = "(t=3.new(~:n,null:up),t.run(up=~[-1]),t.nodes(up,t(1)).(n))", gives = "[2, 3]")
  public static Seq nodes(
      Seq records,
      FieldName parent,
      @Nullable Rec ancestor,
      @Nullable Integer depth,
      @Option(letter = 'd', doc = "Only those with none of the others below them.") boolean leaves,
      @Option(letter = 'p', doc = "Give the path down to each.") boolean paths,
      Context context) {
    List<Rec> below = new ArrayList<>();
    List<Seq> routes = new ArrayList<>();
    Set<Rec> parents = new HashSet<>();
    List<Rec> path = new ArrayList<>();
    for (int i = 0; i < records.size(); i++) {
      Rec record = RowValues.recordAt(records, i);
      path.clear();
      if (climb(record, parent, ancestor, depth, path, context) && !path.isEmpty()) {
        below.add(record);
        if (leaves && path.size() > 1) {
          parents.add(path.get(1));
        }
        if (paths) {
          Collections.reverse(path);
          routes.add(Seq.copyOf(path));
        }
      }
    }
    ColumnBuilder found = new ColumnBuilder();
    for (int i = 0; i < below.size(); i++) {
      if (!parents.contains(below.get(i))) {
        found.add(paths ? routes.get(i) : below.get(i));
      }
    }
    return new Seq(found.build());
  }
}
