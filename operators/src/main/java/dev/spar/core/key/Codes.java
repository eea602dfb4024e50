package dev.spar.core.key;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * The rule for codes, such as postcodes, of which some are read as integers and others as strings.
 * As a key, an integer matches the string of exactly its digits, and a key column that holds both
 * kinds is ordered as text.
 */
public final class Codes {
  private static final int LONGEST_INTEGER = 20;

  private Codes() {}

  /** The integer that prints as exactly this text, or null. */
  public static @Nullable Long integerOf(String text) {
    int length = text.length();
    int first = text.startsWith("-") ? 1 : 0;
    if (length == first || length > LONGEST_INTEGER || (text.charAt(first) == '0' && length > 1)) {
      return null;
    }
    for (int i = first; i < length; i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return null;
      }
    }
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException tooLarge) {
      return null;
    }
  }

  /** An integer's digits, or the integer that a string spells; else null. */
  public static @Nullable Object otherSpelling(@Nullable Object value) {
    if (value instanceof String text) {
      return integerOf(text);
    }
    return Values.isInteger(value) ? String.valueOf(value) : null;
  }

  /** The one spelling that all matching keys share, also inside a key of several parts. */
  static @Nullable Object canonical(@Nullable Object key) {
    if (key instanceof String text) {
      Long integer = integerOf(text);
      return integer != null ? integer : text;
    }
    if (key instanceof Seq parts && holdsStrings(parts.column())) {
      ColumnBuilder plain = new ColumnBuilder(parts.size());
      for (Object part : parts) {
        plain.add(part instanceof String ? canonical(part) : part);
      }
      return new Seq(plain.build());
    }
    return key;
  }

  /** Whether two keys match. */
  public static boolean match(@Nullable Object a, @Nullable Object b) {
    if (Values.equal(a, b)) {
      return true;
    }
    boolean respelled = a instanceof Seq || (a instanceof String) != (b instanceof String);
    return respelled && Values.equal(canonical(a), canonical(b));
  }

  /** Whether one value is an integer and the other a string. */
  public static boolean areUnlike(@Nullable Object a, @Nullable Object b) {
    return a instanceof String ? Values.isInteger(b) : b instanceof String && Values.isInteger(a);
  }

  /** {@link Values#compare}, except that an integer meets a string as text. */
  public static int compare(@Nullable Object a, @Nullable Object b) {
    return areUnlike(a, b)
        ? Values.compare(String.valueOf(a), String.valueOf(b))
        : Values.compare(a, b);
  }

  /** Whether a lookup of the value among these may need the rule. It takes constant time. */
  public static boolean mayMeet(Column values, @Nullable Object wanted) {
    return wanted instanceof String
        ? mayHoldIntegers(values)
        : wanted instanceof Seq || (values.mayHold(Type.STRING) && Values.isInteger(wanted));
  }

  /** Whether a column may hold both kinds. It takes constant time. */
  public static boolean mayBeMixed(Column values) {
    return !(values instanceof WordColumn)
        && values.mayHold(Type.STRING)
        && mayHoldIntegers(values);
  }

  public static boolean areMixed(Column values) {
    return mayBeMixed(values) && holdsStrings(values) && holdsIntegers(values);
  }

  private static boolean mayHoldIntegers(Column values) {
    return values.mayHold(Type.INT) || values.mayHold(Type.LONG);
  }

  // A column's types may name values that it no longer has, so these two look for one.

  static boolean holdsStrings(Column values) {
    boolean coded = values instanceof CodedColumn;
    for (int row = 0, end = values.mayHold(Type.STRING) ? values.size() : 0; row < end; row++) {
      if (coded ? !values.isNull(row) : values.get(row) instanceof String) {
        return true;
      }
    }
    return false;
  }

  static boolean holdsIntegers(Column values) {
    for (int row = 0, end = mayHoldIntegers(values) ? values.size() : 0; row < end; row++) {
      if (values instanceof WordColumn words
          ? words.typeAt(row).isInteger()
          : Values.isInteger(values.get(row))) {
        return true;
      }
    }
    return false;
  }

  /** The same values, with each integer as its digits. */
  public static Column asText(Column values) {
    if (!mayHoldIntegers(values)) {
      return values;
    }
    @Nullable Object[] texts = values.toArray();
    spell(texts, 0, texts.length);
    return new ObjectColumn(texts, texts.length);
  }

  private static void spell(@Nullable Object[] values, int from, int to) {
    for (int row = from; row < to; row++) {
      values[row] = Values.isInteger(values[row]) ? String.valueOf(values[row]) : values[row];
    }
  }

  /** Likewise for those key columns whose bit is set; the same array if none is. */
  public static Column[] asText(Column[] keys, long which) {
    Column[] texts = which == 0 ? keys : keys.clone();
    for (long left = which; left != 0; left &= left - 1) {
      int key = Long.numberOfTrailingZeros(left);
      if (key < keys.length) {
        texts[key] = asText(keys[key]);
      }
    }
    return texts;
  }

  /** What to sort by, given whole key columns. */
  public static Column[] sortable(Column... keys) {
    Column[] sortable = keys;
    for (int key = 0; key < keys.length; key++) {
      if (areMixed(keys[key])) {
        sortable = sortable.clone();
        sortable[key] = asText(keys[key]);
      }
    }
    return sortable;
  }

  /** Likewise where each of the ranges that {@code offsets} mark is sorted by itself. */
  public static Column[] sortableInRanges(Column[] keys, int[] offsets, int ranges) {
    Column[] sortable = keys.clone();
    for (int key = 0; key < keys.length; key++) {
      if (areMixed(keys[key])) {
        @Nullable Object[] values = keys[key].toArray();
        for (int range = 0; range < ranges; range++) {
          if (holdsStrings(keys[key].slice(offsets[range], offsets[range + 1]))) {
            spell(values, offsets[range], offsets[range + 1]);
          }
        }
        sortable[key] = new ObjectColumn(values, values.length);
      }
    }
    return sortable;
  }
}
