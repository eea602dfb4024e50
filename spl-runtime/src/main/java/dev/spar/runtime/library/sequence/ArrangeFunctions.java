package dev.spar.runtime.library.sequence;

import static dev.spar.core.function.SplFunction.Records.PASSES;

import dev.spar.core.arithmetic.Multisets;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.search.IndexRange;
import dev.spar.core.search.Search;
import dev.spar.core.value.Escapes;
import dev.spar.core.value.Texts;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that rearrange, pad, compare and join the members of a sequence. */
public final class ArrangeFunctions {
  private ArrangeFunctions() {}

  @SplFunction(form = "A.rvs()", doc = "The members in reverse order.", records = PASSES)
  @Example(spl = "[1,2,3].rvs()", gives = "[3, 2, 1]")
  public static Seq rvs(Seq members) {
    return members.gather(IndexRange.of(members).indexes(true, Search.ALL));
  }

  @SplFunction(
      form = "A.swap(first, second)",
      doc = "A copy in which two runs of consecutive positions have changed places.",
      records = PASSES)
  @Example(spl = "to(5).swap([1,2],[5])", gives = "[5, 3, 4, 1, 2]")
  public static Seq swap(Seq members, Seq first, Seq second) {
    IndexRange one = run(first, members);
    IndexRange other = run(second, members);
    IndexRange early = one.from() < other.from() ? one : other;
    IndexRange late = one.from() < other.from() ? other : one;
    if (early.to() > late.from()) {
      throw SplException.badArgument("swap needs runs that do not overlap");
    }
    Column all = members.column();
    return new Seq(
        Columns.concat(
            List.of(
                all.slice(0, early.from()),
                all.slice(late.from(), late.to()),
                all.slice(early.to(), late.from()),
                all.slice(early.from(), early.to()),
                all.slice(late.to(), all.size()))));
  }

  private static IndexRange run(Seq positions, Seq members) {
    BitSet indexes = new BitSet();
    for (Object position : positions) {
      indexes.set(Positions.existing(Positions.number(position), members.size()));
    }
    IndexRange run = new IndexRange(indexes.nextSetBit(0), indexes.length());
    if (indexes.isEmpty() || indexes.cardinality() != run.to() - run.from()) {
      throw SplException.badArgument("swap needs runs of consecutive positions");
    }
    return run;
  }

  @SplFunction(
      form = "A.pad(fill, length)",
      doc = "A copy, lengthened with fill or, for a sequence, with its members in turn.")
  @Example(spl = "[1,2].pad(0,4)", gives = "[1, 2, 0, 0]")
  public static Seq pad(
      Seq members,
      @Nullable Object fill,
      int length,
      @Option(letter = 'l', doc = "Pad on the left.") boolean onLeft,
      @Option(letter = 'm', doc = "Pad to a multiple of length.") boolean toMultiple,
      Context context) {
    int size = members.size();
    int missing =
        length <= 0 ? 0 : toMultiple ? Math.floorMod(-size, length) : Math.max(0, length - size);
    context.job().memory().requireRoomFor(20L * missing);
    Column cycle = fill instanceof Seq many && !many.isEmpty() ? many.column() : Column.of(fill);
    int[] indexes = new int[missing];
    Arrays.setAll(indexes, i -> i % cycle.size());
    Column padding = cycle.gather(indexes);
    Column own = members.column();
    return new Seq(onLeft ? Columns.concat(padding, own) : Columns.concat(own, padding));
  }

  @SplFunction(
      form = "A.inv(order)",
      doc =
          "For a sequence of positions, undoes A(order). For a number (by default the length),"
              + " where each of 1 to that number first occurs in A, or 0.")
  @Example(spl = "[2,3,1].inv()", gives = "[3, 1, 2]")
  @Example(spl = "[\"b\",\"c\",\"a\"].inv([2,3,1])", gives = "[\"a\", \"b\", \"c\"]")
  public static Seq inv(Seq members, @Nullable Object order, Context context) {
    if (order instanceof Seq positions) {
      int[] sources = new int[members.size()];
      Arrays.fill(sources, -1);
      for (int i = 0; i < Math.min(sources.length, positions.size()); i++) {
        int position = Positions.number(positions.get(i));
        if (position < 1 || position > sources.length) {
          throw SplException.outOfRange(position, sources.length);
        }
        sources[position - 1] = i;
      }
      return members.gather(sources);
    }
    int length = order == null ? members.size() : Math.max(0, Positions.number(order));
    context.job().memory().requireRoomFor(8L * length);
    long[] positions = new long[length];
    for (int i = members.size() - 1; i >= 0; i--) {
      int position = Positions.number(members.get(i));
      if (position >= 1 && position <= length) {
        positions[position - 1] = i + 1L;
      }
    }
    return new Seq(new WordColumn(Type.INT, positions));
  }

  @SplFunction(
      form = "A.inv(order)",
      doc = "Undoes A(order) in A itself, and gives A.",
      when = "o",
      pure = false)
  @Example(spl = "[6,7,5].inv@o([2,3,1])", gives = "[5, 6, 7]")
  public static Seq invInPlace(Seq members, Seq order, Context context) {
    Seq before = members.snapshot();
    Column arranged = inv(before, order, context).column();
    if (members.isTable() && arranged.mayHold(Type.NULL)) {
      throw SplException.badArgument("inv@o on a table needs each position once");
    }
    members.rearrange(before, arranged);
    return members;
  }

  @SplFunction(
      form = "A.eq(other)",
      doc = "Whether both have the same members equally often, in any order.")
  @Example(spl = "[1,2,2].eq([2,1,2])", gives = "true")
  public static boolean eq(Seq members, @Nullable Seq other) {
    return other != null
        && members.size() == other.size()
        && Multisets.difference(members, other).isEmpty();
  }

  /** How {@code concat} writes members. */
  public record Style(
      @Option(letter = 'c', doc = "Separate by commas.") boolean commas,
      @Option(letter = 'q', doc = "Put strings in double quotes.") boolean doubleQuotes,
      @Option(letter = 'i', doc = "Put strings in single quotes.") boolean singleQuotes,
      @Option(letter = 'n', doc = "Put each member on a line of its own.") boolean lines) {}

  @SplFunction(form = "A.concat(separator)", doc = "The members' texts, joined by the separator.")
  @Example(spl = "[1,\"a\"].concat(\"-\")", gives = "\"1-a\"")
  public static String concat(Seq members, @Nullable String separator, Style style) {
    String between = style.commas ? "," : separator == null ? "" : separator;
    StringBuilder text = new StringBuilder();
    if (!style.lines) {
      return join(members, between, style, text).toString();
    }
    for (int i = 0; i < members.size(); i++) {
      Object member = members.get(i);
      text.append(i == 0 ? "" : "\n");
      join(member instanceof Seq line ? line : Seq.of(member), between, style, text);
    }
    return text.toString();
  }

  private static StringBuilder join(Seq members, String between, Style style, StringBuilder text) {
    for (int i = 0; i < members.size(); i++) {
      Object member = members.get(i);
      text.append(i == 0 ? "" : between);
      if (member instanceof Seq inner) {
        join(inner, between, style, text.append('[')).append(']');
      } else if (member instanceof String string && style.doubleQuotes) {
        text.append(Escapes.quote(string));
      } else if (member instanceof String string && style.singleQuotes) {
        text.append('\'').append(string).append('\'');
      } else {
        text.append(member == null ? "null" : Texts.of(member));
      }
    }
    return text;
  }
}
