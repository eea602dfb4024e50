package dev.spar.runtime.library.cursor;

import static dev.spar.core.function.SplFunction.OnCursor.DELAYED;
import static dev.spar.core.function.SplFunction.OnCursor.IMMEDIATE;

import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.loop.NamedExpr;
import dev.spar.core.plan.Plan;
import dev.spar.core.search.IndexRange;
import dev.spar.core.search.MemoryTables;
import dev.spar.core.step.Project;
import dev.spar.core.step.Select;
import dev.spar.core.step.Step;
import dev.spar.core.stream.Concatenation;
import dev.spar.core.stream.Cursor;
import dev.spar.core.stream.Extent;
import dev.spar.core.stream.Iterate;
import dev.spar.core.stream.Paths;
import dev.spar.core.stream.Rename;
import dev.spar.core.stream.RunEnds;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Making, reading and closing cursors. */
public final class CursorFunctions {
  /** Each path is a task of {@code fork}, so there cannot sensibly be more. */
  private static final int MOST_PATHS = 4096;

  private CursorFunctions() {}

  @SplFunction(
      form = "A.cursor(segment:count)",
      doc = "A cursor over the members of A, or over one of several equal segments of them.",
      pure = false)
  @Example(spl = "to(5).cursor(2:2).fetch()", gives = "[3, 4, 5]")
  public static Cursor cursor(
      Seq members, @Nullable Integer segment, @Nullable Integer count, Context context) {
    if (segment == null && count == null) {
      return new Cursor(Plan.of(members.copy()), context);
    }
    if (segment == null || count == null || segment < 1 || segment > count) {
      throw SplException.badArgument("a segment is written k:n, with k from 1 to n");
    }
    return new Cursor(Plan.of(Paths.segment(members, segment, count)), context);
  }

  /** {@code K:K'}: a key of the members, and the one of a multi-cursor's that it stands for. */
  public record Cut(MemberExpr own, @Nullable MemberExpr other) {}

  @SplFunction(
      form = "A.cursor(paths, own:other, ...)",
      when = "m",
      doc =
          "A multi-cursor over the members of A, with so many paths. Given another multi-cursor, A ascends and is cut at the same keys as that is: by default the primary keys.",
      pure = false)
  @Example(spl = "to(3).cursor@m(2).fetch()", gives = "[1, 2, 3]")
  public static Cursor cursorOfPaths(
      Seq members,
      @Nullable Object paths,
      List<Cut> cuts,
      @Option(letter = 'p', doc = "The keys are the first fields.") boolean byFirst,
      Location location,
      Context context) {
    if (!(paths instanceof Cursor model)) {
      if (!cuts.isEmpty() || (paths != null && !(paths instanceof Number))) {
        throw Misuse.wrongType("cursor@m", "a number of paths, or a multi-cursor and keys", paths);
      }
      int count =
          pathCount(
              paths instanceof Number number ? Conversion.toInt(number.longValue()) : 0, context);
      return new Cursor(Plan.of(members.copy()), context).withPaths(count);
    }
    List<MemberExpr> own = cuts.stream().map(Cut::own).toList();
    List<MemberExpr> other =
        cuts.stream().map(cut -> cut.other == null ? cut.own : cut.other).toList();
    List<Seq> heads = model.firstOfEachPath();
    Plan[] parts = new Plan[heads.size()];
    for (int path = parts.length - 1, end = members.size(); path >= 0; path--) {
      int start = path == 0 ? 0 : end;
      if (path > 0 && !heads.get(path).isEmpty()) {
        Object first = keyAt(heads.get(path), 0, other, byFirst);
        start =
            new IndexRange(0, end)
                .firstWhere(i -> Values.compare(keyAt(members, i, own, byFirst), first) >= 0);
      }
      parts[path] = Plan.of(members.slice(start, end));
      end = start;
    }
    return new Cursor(new Plan.Combine(List.of(parts), new Concatenation(), location), context)
        .withPaths(parts.length);
  }

  private static @Nullable Object keyAt(
      Seq members, int index, List<MemberExpr> keys, boolean byFirst) {
    if (keys.isEmpty() || byFirst) {
      return !(members.get(index) instanceof Rec record)
          ? members.get(index)
          : byFirst ? record.get(0) : record.keyOrValues();
    }
    return Seq.of(keys.stream().map(key -> key.valueAt(key.enter(members), index)).toArray());
  }

  @SplFunction(
      form = "M.cursor(value:name, ...; where, ...; paths)",
      when = "m",
      doc =
          "A multi-cursor over some fields, or all, of the records where all the conditions hold.",
      pure = false)
  @Example(spl = "[{a:1,b:2},{a:3,b:4}].cursor@m(b;a>1;2).fetch()", gives = "[{b:4}]")
  public static Cursor cursorOfFieldsInPaths(
      Seq records,
      List<NamedExpr> fields,
      List<MemberExpr> where,
      @Nullable Integer paths,
      Location location,
      Context context) {
    return cursorOfFields(records, fields, where, null, null, location, context)
        .withPaths(pathCount(paths, context));
  }

  @SplFunction(
      form = "M.icursor(value:name, ...; where, index)",
      doc = "The same as cursor, on a table in memory.",
      pure = false)
  @Example(spl = "[{a:1,b:2},{a:3,b:4}].icursor(b;a>1).fetch()", gives = "[{b:4}]")
  public static Cursor icursor(
      Seq records,
      List<NamedExpr> fields,
      @Nullable MemberExpr where,
      @Nullable FieldName index,
      Location location,
      Context context) {
    return cursorOfFields(
        records, fields, where == null ? List.of() : List.of(where), null, null, location, context);
  }

  @SplFunction(
      form = "M.cursor(value:name, ...; where, ...; segment:count)",
      doc = "A cursor over some fields, or all, of the records where all the conditions hold.",
      pure = false)
  @Example(spl = "[{a:1,b:2},{a:3,b:4}].cursor().memory().cursor(b;a>1).fetch()", gives = "[{b:4}]")
  public static Cursor cursorOfFields(
      Seq records,
      List<NamedExpr> fields,
      List<MemberExpr> where,
      @Nullable Integer segment,
      @Nullable Integer count,
      Location location,
      Context context) {
    if (fields.stream()
        .anyMatch(field -> field.value() == null || field.value().expr() instanceof Constant)) {
      throw SplException.badArgument("cursor takes fields, or a segment written k:n");
    }
    Plan rows = cursor(records, segment, count, context).take();
    for (MemberExpr condition : where) {
      rows = rows.then(new Select(condition.frozen()), location);
    }
    List<NamedExpr> later = NamedExpr.frozen(fields);
    return new Cursor(
        later.isEmpty() ? rows : rows.then(new Project(later, false, false), location), context);
  }

  @SplFunction(
      form = "mcs.cursor(paths)",
      doc = "A multi-cursor with another number of paths: by default one.",
      pure = false)
  @Example(spl = "to(3).cursor@m(2).cursor().fetch()", gives = "[1, 2, 3]")
  public static Cursor cursorOfCursor(Cursor cursor, @Nullable Integer paths, Context context) {
    return mcursor(cursor, paths == null ? 1 : paths, context);
  }

  @SplFunction(
      form = "cs.mcursor(paths)",
      doc = "A multi-cursor over what is left of a cursor.",
      hints = "p",
      pure = false)
  @Example(spl = "to(3).cursor().mcursor(2).fetch()", gives = "[1, 2, 3]")
  public static Cursor mcursor(Cursor cursor, @Nullable Integer paths, Context context) {
    return new Cursor(cursor.take(), context).withPaths(pathCount(paths, context));
  }

  @SplFunction(
      form = "CS.mcursor()",
      doc = "A multi-cursor whose paths are the cursors in CS.",
      pure = false)
  @Example(spl = "[[1].cursor(),[2].cursor()].mcursor().fetch()", gives = "[1, 2]")
  public static Cursor mcursorOfCursors(Seq cursors, Location location, Context context) {
    return conjx(cursors, location, context).withPaths(cursors.size());
  }

  /** How many paths a multi-cursor has, given the number that a script asked for. */
  public static int pathCount(@Nullable Integer paths, Context context) {
    Settings settings = context.job().settings();
    long wanted =
        paths == null || paths < 1 ? settings.size("spl.cursorParts", settings.threads()) : paths;
    return (int) Math.min(wanted, MOST_PATHS);
  }

  @SplFunction(
      form = "CS.conjx()",
      doc = "A cursor that reads the cursors in CS one after another.",
      pure = false)
  @Example(spl = "[[1,2].cursor(),[3].cursor()].conjx().fetch()", gives = "[1, 2, 3]")
  public static Cursor conjx(Seq cursors, Location location, Context context) {
    return new Cursor(new Plan.Combine(takeAll(cursors), new Concatenation(), location), context);
  }

  /** What is left of each cursor in a sequence, as the inputs of another. Nulls are passed over. */
  public static List<Plan> takeAll(Seq cursors) {
    for (Object member : cursors) {
      if (member != null && !(member instanceof Cursor)) {
        throw SplException.typeMismatch(
            "a sequence of cursors is needed, but it holds " + Values.describe(member));
      }
    }
    List<Plan> parts = new ArrayList<>(cursors.size());
    for (Object member : cursors) {
      if (member instanceof Cursor cursor) {
        parts.add(cursor.take());
      }
    }
    return parts;
  }

  @SplFunction(
      form = "cs.fetch(count; key)",
      doc =
          "The next members, or null if there are none: all of them, so many, those with the same"
              + " key or, if the key is a condition, those for which it goes on holding.",
      hints = "o",
      pure = false,
      records = SplFunction.Records.PASSES)
  @Example(spl = "to(5).cursor().fetch(2)", gives = "[1, 2]")
  @Example(spl = "[1,1,2].cursor().fetch(;~)", gives = "[1, 1]")
  public static @Nullable Seq fetch(
      Cursor cursor,
      @Nullable Long count,
      @Nullable MemberExpr key,
      @Option(letter = '0', doc = "Leave the position where it was.") boolean peeks,
      @Option(letter = 'x', doc = "Close the cursor afterwards.") boolean closes,
      Location location,
      Context context) {
    Seq members =
        count == null && key == null && !peeks
            ? cursor.fetchReachable(location, context)
            : cursor.narrowedFor(context).fetch(extent(cursor, count, key));
    if (closes) {
      cursor.close();
    } else if (peeks && members != null) {
      cursor.unfetch(members);
    }
    return members;
  }

  @SplFunction(
      form = "cs.skip(count; key)",
      doc = "Passes over the members that fetch would give, and counts them.",
      pure = false,
      records = SplFunction.Records.REDUCES)
  @Example(spl = "to(5).cursor().skip()", gives = "5")
  public static long skip(
      Cursor cursor,
      @Nullable Long count,
      @Nullable MemberExpr key,
      Location location,
      Context context) {
    return count == null && key == null
        ? cursor.skipAll(location, context)
        : cursor.skip(extent(cursor, count, key));
  }

  private static Extent extent(Cursor cursor, @Nullable Long count, @Nullable MemberExpr key) {
    return key != null
        ? RunEnds.extent(cursor, key)
        : Extent.of(count == null ? Long.MAX_VALUE : count);
  }

  @SplFunction(
      form = "cs.close()",
      doc = "Ends the cursor and frees its source.",
      pure = false,
      records = SplFunction.Records.PASSES)
  @Example(spl = "(cs=to(5).cursor(),cs.close(),cs.fetch())", gives = "null")
  public static @Nullable Object close(Cursor cursor) {
    cursor.close();
    return null;
  }

  @SplFunction(
      form = "cs.reset()",
      doc = "Takes the cursor back to its start, with the operations that are attached to it.",
      pure = false)
  @Example(spl = "(cs=to(3).cursor(),cs.skip(),cs.reset().fetch())", gives = "[1, 2, 3]")
  public static Cursor reset(Cursor cursor) {
    cursor.reset();
    return cursor;
  }

  @SplFunction(form = "cs.rename(field:name, ...)", doc = "Renames fields.", cursor = DELAYED)
  @Example(spl = "[{a:1}].cursor().rename(a:b).fetch()", gives = "[{b:1}]")
  public static Step renameOnCursor(List<Rename.Change> changes) {
    return new Rename(changes);
  }

  @SplFunction(form = "cs.iterate(next; initial; stop)", doc = "The same.", cursor = IMMEDIATE)
  @SplFunction(
      form = "cs.iterate(next, initial, stop)",
      doc =
          "Sets ~~ to the initial value, then to the next one for each member until the stop"
              + " condition holds, and gives it.",
      cursor = IMMEDIATE)
  @Example(spl = "to(5).cursor().iterate(~~*~,1)", gives = "120")
  public static Step iterateCursor(
      MemberExpr next, @Nullable Object initial, @Nullable MemberExpr stop) {
    return new Iterate(next, initial, stop);
  }

  @SplFunction(
      form = "cs.memory(key, ...)",
      doc = "What is left of the cursor as a table, with this key.",
      hints = "np",
      pure = false)
  @Example(spl = "[{a:1,b:2}].cursor().memory(a).find(1)", gives = "{a:1, b:2}")
  public static @Nullable Seq memory(
      Cursor cursor, List<FieldName> key, Location location, Context context) {
    Seq records = cursor.fetchAll(location, context);
    if (records == null) {
      return null;
    }
    Shape shape = records.shape();
    if (shape == null) {
      throw SplException.typeMismatch("memory needs a cursor of records");
    }
    int[] fields = key.stream().mapToInt(field -> field.requireIn(shape)).toArray();
    return MemoryTables.marked(
        Seq.table(
            key.isEmpty() ? shape : shape.withKey(fields),
            Columns.fields(records.column(), shape),
            records.size()));
  }
}
