package dev.spar.ide.run;

import dev.spar.api.JavaValues;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table are shown, and in what order. The value itself never changes.
 *
 * @param filter a comparison of a column, such as {@code amount>100}, or else text to look for
 * @param column the one to sort by, or -1
 */
public record Arrangement(String filter, int column, boolean descending) {
  public static final Arrangement AS_IT_IS = new Arrangement("", -1, false);

  private static final Pattern COMPARISON = Pattern.compile("(.+?)\\s*(<=|>=|!=|==?|<|>)\\s*(.*)");

  public Arrangement filtered(String text) {
    return new Arrangement(text.strip(), column, descending);
  }

  /** After a click on a title: ascending, then descending, then unsorted. */
  public Arrangement toggled(int clicked) {
    return clicked != column
        ? new Arrangement(filter, clicked, false)
        : new Arrangement(filter, descending ? -1 : column, !descending);
  }

  /** It reads every row, which may take a while. Ties keep their order. */
  public ValueTable apply(ValueTable table) {
    if (filter.isEmpty() && column < 0) {
      return table;
    }
    IntStream kept = IntStream.range(0, table.rows()).filter(test(table));
    if (column < 0) {
      return table.only(kept.toArray());
    }
    record Keyed(int row, @Nullable Object key) {}
    Comparator<Keyed> order = (a, b) -> compare(a.key, b.key);
    return table.only(
        kept.mapToObj(row -> new Keyed(row, table.at(row, column)))
            .sorted(descending ? order.reversed() : order)
            .mapToInt(Keyed::row)
            .toArray());
  }

  private IntPredicate test(ValueTable table) {
    Matcher comparison = COMPARISON.matcher(filter);
    int compared = comparison.matches() ? table.columns().indexOf(comparison.group(1)) : -1;
    if (compared >= 0) {
      String sign = comparison.group(2);
      String text = comparison.group(3).replaceAll("^\"(.*)\"$", "$1");
      Object typed = text.equals("null") ? null : JavaValues.argument(text);
      return row -> {
        Object value = table.at(row, compared);
        Object wanted = value instanceof String && typed != null ? text : typed;
        return text.isEmpty() || holds(value, sign, wanted);
      };
    }
    String sought = filter.toLowerCase(Locale.ROOT);
    return row ->
        sought.isEmpty()
            || IntStream.range(0, table.columns().size())
                .mapToObj(each -> ValueText.brief(table.at(row, each)))
                .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(sought));
  }

  /** Values of unlike kinds differ, but neither is the greater. */
  private static boolean holds(@Nullable Object value, String sign, @Nullable Object wanted) {
    if (!kind(value).equals(kind(wanted))) {
      return sign.equals("!=");
    }
    int order = compare(value, wanted);
    return sign.equals("!=") ? order != 0 : sign.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
  }

  /** Unlike a script's sort it never fails: nulls come first, and then each kind by itself. */
  @SuppressWarnings("unchecked")
  private static int compare(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      int rough = Double.compare(x.doubleValue() + 0.0, y.doubleValue() + 0.0);
      return rough != 0 || x.equals(y) || !Double.isFinite(x.doubleValue())
          ? rough
          : new BigDecimal(x.toString()).compareTo(new BigDecimal(y.toString()));
    } else if (!kind(a).equals(kind(b))) {
      return kind(a).compareTo(kind(b));
    }
    return a instanceof Comparable<?> value && b != null
        ? ((Comparable<Object>) value).compareTo(b)
        : ValueText.brief(a).compareTo(ValueText.brief(b));
  }

  private static String kind(@Nullable Object value) {
    return value == null ? "" : value instanceof Number ? "Number" : value.getClass().getName();
  }
}
