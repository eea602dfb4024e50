package dev.spar.core.value;

import dev.spar.core.data.Column;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.Instants;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.SplException;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Truth, equality, order and hashing of boxed values. */
public final class Values {
  private static final int LONGEST_SHOWN = 40;

  private Values() {}

  public static boolean isTrue(@Nullable Object value) {
    if (value instanceof Boolean truth) {
      return truth;
    } else if (value instanceof String word
        && (word.equalsIgnoreCase("yes") || word.equalsIgnoreCase("no"))) {
      throw SplException.typeMismatch(
              "the text \"" + word + "\" is no condition: any text counts as true")
          .hint("Compare it, as in x==\"yes\" or x!=null, or declare its field as x:bool.");
    }
    return value != null;
  }

  /** The indexes of the values that are neither null nor false. */
  public static int[] whereTrue(Column values) {
    int[] found = new int[values.size()];
    int count = 0;
    long[] truths =
        values instanceof WordColumn words && words.type() == Type.BOOL ? words.words() : null;
    for (int i = 0; i < found.length; i++) {
      found[count] = i;
      count += truths != null ? (int) truths[i] : isTrue(values.get(i)) ? 1 : 0;
    }
    return Arrays.copyOf(found, count);
  }

  /** Whether {@code count} takes a value: any but null and false. */
  public static boolean counts(@Nullable Object value) {
    return value instanceof Boolean truth ? truth : value != null;
  }

  /**
   * Equality as keys have it, which never fails. The {@code ==} operator also reads {@link
   * Spellings}.
   */
  public static boolean equal(@Nullable Object a, @Nullable Object b) {
    if (a == b) {
      return true;
    }
    if (a == null || b == null) {
      return false;
    }
    if (a instanceof String text) {
      return text.equals(b);
    }
    if (a instanceof Number x) {
      return b instanceof Number y && compare(x, y) == 0;
    }
    if (a instanceof Seq x) {
      return b instanceof Seq y && sameMembers(x, y);
    }
    if (a instanceof byte[] x) {
      return b instanceof byte[] y && Arrays.equals(x, y);
    }
    if ((a.getClass() != b.getClass() || a instanceof ZonedDateTime)
        && Type.of(a).isTemporal()
        && Type.of(b).isTemporal()) {
      return compareTemporals(a, b) == 0;
    }
    return a.equals(b);
  }

  private static boolean sameMembers(Seq a, Seq b) {
    if (a.size() != b.size()) {
      return false;
    }
    for (int i = 0; i < a.size(); i++) {
      if (!equal(a.get(i), b.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** A hash that agrees with {@link #equal}. */
  public static int hash(@Nullable Object value) {
    if (value instanceof Number number) {
      long bits = Double.doubleToLongBits(number.doubleValue() + 0.0);
      return Long.hashCode((bits ^ bits >>> 32) * 0x9E3779B97F4A7C15L);
    }
    if (value instanceof Seq members) {
      int hash = 1;
      for (Object member : members) {
        hash = 31 * hash + hash(member);
      }
      return hash;
    }
    if (value instanceof byte[] bytes) {
      return Arrays.hashCode(bytes);
    }
    if (value == null) {
      return 0;
    }
    return Type.of(value).isTemporal() ? Long.hashCode(Temporals.micros(value)) : value.hashCode();
  }

  /**
   * The usual order: -1, 0 or 1, with null first. Unlike kinds are an error, {@link Spellings}
   * aside.
   */
  public static int compare(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return compare(x, y);
    }
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    }
    if (a instanceof String x && b instanceof String y) {
      return Integer.signum(x.compareTo(y));
    }
    if (Type.of(a).isTemporal() && Type.of(b).isTemporal()) {
      return compareTemporals(a, b);
    }
    return compareOthers(a, b);
  }

  /** Two instants go by their points in time, and anything else by the wall clock. */
  private static int compareTemporals(Object a, Object b) {
    return a instanceof ZonedDateTime x && b instanceof ZonedDateTime y
        ? Long.compare(Instants.micros(x), Instants.micros(y))
        : Long.compare(Temporals.micros(a), Temporals.micros(b));
  }

  private static int compareOthers(Object a, Object b) {
    if (a instanceof Seq x && b instanceof Seq y) {
      for (int i = 0; i < Math.min(x.size(), y.size()); i++) {
        int order = compare(x.get(i), y.get(i));
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(x.size(), y.size());
    } else if (a instanceof Boolean x && b instanceof Boolean y) {
      return Boolean.compare(x, y);
    } else if (a instanceof Rec x && b instanceof Rec y) {
      return compareRecords(x, y);
    } else if (a instanceof Reversed x && b instanceof Reversed y) {
      return compare(y.value(), x.value());
    } else if (a instanceof byte[] x && b instanceof byte[] y) {
      return Integer.signum(Arrays.compare(x, y));
    }
    Object left = a instanceof String text ? Spellings.read(text, b) : a;
    Object right = b instanceof String text ? Spellings.read(text, a) : b;
    if (left != a || right != b) {
      return compare(left, right);
    }
    throw SplException.typeMismatch("cannot compare " + describe(a) + " with " + describe(b));
  }

  /** By key where both have one, else in the order in which their store received them. */
  private static int compareRecords(Rec a, Rec b) {
    int order = a.shape().hasKey() && b.shape().hasKey() ? compare(a.key(), b.key()) : 0;
    if (order == 0 && a.store() != b.store()) {
      order =
          Integer.compare(System.identityHashCode(a.store()), System.identityHashCode(b.store()));
    }
    return order != 0 ? order : Integer.compare(a.row(), b.row());
  }

  /** Compares in the wider of the two types. */
  public static int compare(Number a, Number b) {
    if (isInteger(a) && isInteger(b)) {
      return Long.compare(a.longValue(), b.longValue());
    }
    if (a instanceof BigDecimal exact) {
      return b instanceof Double real
          ? compare(exact, real.doubleValue())
          : exact.compareTo(decimal(b));
    } else if (b instanceof BigDecimal) {
      return -compare(b, a);
    }
    return compare(a.doubleValue(), b.doubleValue());
  }

  /**
   * The float counts as its shortest spelling. It also equals its exact binary value, so that
   * {@code decimal(x)==x}.
   */
  private static int compare(BigDecimal a, double b) {
    if (!Double.isFinite(b)) {
      return compare(0.0, b);
    }
    double nearest = a.doubleValue();
    if (nearest != b) {
      return compare(nearest, b);
    }
    int order = a.compareTo(Decimals.shortest(b));
    return order == 0 || a.compareTo(new BigDecimal(b)) == 0 ? 0 : order;
  }

  /** NaN equals itself and lies above Infinity; the two zeros are equal. */
  public static int compare(double a, double b) {
    return a < b ? -1 : a > b ? 1 : a == b ? 0 : Boolean.compare(Double.isNaN(a), Double.isNaN(b));
  }

  public static boolean isInteger(@Nullable Object value) {
    return value instanceof Long || value instanceof Integer;
  }

  private static boolean isFinite(Number number) {
    return !(number instanceof Double real) || Double.isFinite(real);
  }

  /** A float becomes its shortest spelling. */
  public static BigDecimal decimal(Number number) {
    if (number instanceof BigDecimal exact) {
      return exact;
    }
    if (!isFinite(number)) {
      throw SplException.badArgument(number + " cannot be a decimal");
    }
    return number instanceof Double real
        ? Decimals.shortest(real)
        : BigDecimal.valueOf(number.longValue());
  }

  /** An int if it fits, else a long. */
  public static Number narrow(long value) {
    if ((int) value == value) {
      return (int) value;
    }
    return value;
  }

  /** For messages: the type, and the value if it is short. */
  public static String describe(@Nullable Object value) {
    Type type = Type.of(value);
    if (value instanceof Seq members && members.isTable()) {
      return "a table";
    }
    if (value instanceof Opaque object) {
      return object.kind();
    }
    if (value == null || !type.isScalar()) {
      return type.description();
    }
    String text = Texts.of(value);
    text = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    return type.description() + (type == Type.STRING ? " (\"" + text + "\")" : " (" + text + ")");
  }
}
