package dev.spar.core.aggregate;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each group's integers, floats and decimals apart until the end, so none is boxed. Only a
 * total can overflow, never a sum on the way to it, which depends on how the input was split.
 */
final class Sums implements Accumulator.Mergeable {
  private static final byte INTEGER = 1;
  private static final byte FLOAT = 2;
  private static final byte DECIMAL = 4;
  private static final byte[] KIND_OF_TYPE = new byte[Type.values().length];

  static {
    KIND_OF_TYPE[Type.INT.tag()] = INTEGER;
    KIND_OF_TYPE[Type.LONG.tag()] = INTEGER;
    KIND_OF_TYPE[Type.FLOAT.tag()] = FLOAT;
  }

  private long[] integers = ArrayGrowth.NO_LONGS;

  /** The multiples of 2^64 that each of the {@link #integers} has lost by wrapping round. */
  private long[] carries = ArrayGrowth.NO_LONGS;

  private double[] floats = ArrayGrowth.NO_DOUBLES;
  private @Nullable Object[] decimals = ArrayGrowth.NO_OBJECTS;

  /**
   * The kinds of number that each group has had; empty while all have had just {@link #onlyKind}.
   */
  private byte[] kinds = ArrayGrowth.NO_BYTES;

  private @Nullable DecimalSums scaled;
  private byte onlyKind;
  private int size;

  @Override
  public void add(Column[] inputs, GroupedRows rows) {
    add(inputs[0], rows.groups(), rows.groupCount());
  }

  @Override
  public void merge(Accumulator later, int[] groups, int groupCount) {
    addParts(((Sums) later).parts(), groups, groupCount);
  }

  /** Takes what {@link #parts} gave. */
  void addParts(Column parts, int[] groups, int groupCount) {
    if (parts instanceof WordColumn || parts instanceof DecimalColumn) {
      add(parts, groups, groupCount);
      return;
    }
    trackKinds(groupCount);
    ColumnBuilder numbers = new ColumnBuilder(parts.size());
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      if (part instanceof Seq wide) {
        carry(groups[i], (Long) Objects.requireNonNull(wide.get(1)));
        part = wide.get(0);
      }
      numbers.add(part);
    }
    add(numbers.build(), groups, groupCount);
  }

  void add(Column values, int[] groups, int groupCount) {
    if (values instanceof DecimalColumn digits) {
      scaled = scaled == null ? new DecimalSums(this::addNumber) : scaled;
      int known = size;
      trackKinds(groupCount);
      scaled.add(digits, groups, known, groupCount);
      return;
    }
    Type type = values.type();
    byte kind = type.isInteger() ? INTEGER : type == Type.FLOAT ? FLOAT : 0;
    if (kind == 0 || !(values instanceof WordColumn words)) {
      trackKinds(groupCount);
      addMixture(values, groups);
      return;
    }
    if (kinds.length == 0 && (size == 0 || kind == onlyKind) && !words.mayHold(Type.NULL)) {
      onlyKind = kind;
      size = groupCount;
    } else {
      trackKinds(groupCount);
      for (int i = 0; i < words.size(); i++) {
        kinds[groups[i]] |= words.isNull(i) ? 0 : kind;
      }
    }
    if (kind == INTEGER) { // The word of a null is 0, which adds nothing as either kind.
      addIntegers(words.words(), groups, words.size());
    } else {
      addFloats(words.words(), groups, words.size());
    }
  }

  private void trackKinds(int groupCount) {
    boolean tracking = kinds.length > 0;
    kinds = ArrayGrowth.of(kinds, groupCount);
    if (!tracking) {
      Arrays.fill(kinds, 0, size, onlyKind);
    }
    size = groupCount;
  }

  private void addIntegers(long[] words, int[] groups, int count) {
    long[] sums = ArrayGrowth.of(integers, size);
    integers = sums;
    if (size == 1) {
      long sum = sums[0];
      for (int i = 0; i < count; i++) {
        sum = plus(0, sum, words[i]);
      }
      sums[0] = sum;
      return;
    }
    long[] few = FewSums.of(words, groups, count, size);
    for (int group = 0; few != null && group < size; group++) {
      sums[group] = plus(group, sums[group], few[group]);
    }
    for (int i = 0; few == null && i < count; i++) {
      sums[groups[i]] = plus(groups[i], sums[groups[i]], words[i]);
    }
  }

  private long plus(int group, long sum, long addend) {
    long next = sum + addend;
    if (((sum ^ next) & (addend ^ next)) < 0) {
      carry(group, Long.signum(addend));
    }
    return next;
  }

  private void carry(int group, long wraps) {
    carries = ArrayGrowth.of(carries, size);
    carries[group] += wraps;
  }

  private void addFloats(long[] words, int[] groups, int count) {
    double[] sums = ArrayGrowth.of(floats, size);
    floats = sums;
    if (size == 1) {
      sums[0] = ofFloats(sums[0], words, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      sums[groups[i]] += Double.longBitsToDouble(words[i]);
    }
  }

  static double ofFloats(double start, long[] words, int count) {
    double sum = start;
    for (int i = 0; i < count; i++) {
      sum += Double.longBitsToDouble(words[i]);
    }
    return sum;
  }

  private void addMixture(Column values, int[] groups) {
    integers = ArrayGrowth.of(integers, size);
    floats = ArrayGrowth.of(floats, size);
    if (values instanceof WordColumn words) {
      addWords(words, groups);
      return;
    }
    for (int i = 0; i < values.size(); i++) {
      Number number = addend(values.get(i));
      if (number != null) {
        addNumber(groups[i], number);
      }
    }
  }

  private void addNumber(int group, Number number) {
    if (number instanceof BigDecimal || (kinds[group] & DECIMAL) != 0) {
      decimals = ArrayGrowth.of(decimals, size);
      decimals[group] = Arithmetic.add(decimals[group], number);
      kinds[group] |= DECIMAL;
    } else {
      addWord(group, Type.of(number), Type.of(number).word(number));
    }
  }

  /** By masks, since which kind comes next, as in {@code if(c,price,0)}, cannot be foreseen. */
  private void addWords(WordColumn values, int[] groups) {
    long[] words = values.words();
    for (int i = 0; i < values.size(); i++) {
      int group = groups[i];
      byte kind = KIND_OF_TYPE[values.typeAt(i).tag()];
      integers[group] = plus(group, integers[group], words[i] & -(kind & INTEGER));
      floats[group] += Double.longBitsToDouble(words[i] & -(kind / FLOAT));
      kinds[group] |= kind;
    }
  }

  private void addWord(int group, Type type, long word) {
    if (type == Type.FLOAT) {
      floats[group] += Double.longBitsToDouble(word);
      kinds[group] |= FLOAT;
    } else if (type.isInteger()) {
      integers = ArrayGrowth.of(integers, size);
      integers[group] = plus(group, integers[group], word);
      kinds[group] |= INTEGER;
    }
  }

  /** The value if it is a number, or null if it is to be skipped. */
  static @Nullable Number addend(@Nullable Object value) {
    if (value instanceof String text) {
      Arithmetic.refuseDigits(text);
    }
    return value instanceof Number number ? number : null;
  }

  @Override
  public Column finish() {
    return totals(false);
  }

  /** As {@link #finish}, but a sum that is no long is a pair of its low word and its carry. */
  Column parts() {
    return totals(true);
  }

  private Column totals(boolean arePartial) {
    if (scaled != null) {
      Column exact = scaled.finish();
      if (exact.size() == size && IntStream.range(0, size).allMatch(group -> kinds[group] == 0)) {
        return exact;
      }
      addMixture(exact, Ints.range(0, exact.size()));
      scaled = null; // Or asking again would add them twice.
    }
    if (kinds.length == 0 && onlyKind == INTEGER && carries.length == 0) {
      return new WordColumn(Type.LONG, integers, size, null);
    }
    ColumnBuilder sums = new ColumnBuilder(size);
    for (int group = 0; group < size; group++) {
      int kind = kinds.length == 0 ? onlyKind : kinds[group];
      long integer = (kind & INTEGER) == 0 ? 0 : integers[group];
      long carry = group < carries.length ? carries[group] : 0;
      if ((kind & DECIMAL) != 0) {
        Object exact = Arithmetic.add(decimals[group], widened(integer, carry));
        sums.add((kind & FLOAT) == 0 ? exact : Arithmetic.add(exact, floats[group]));
      } else if ((kind & FLOAT) != 0) {
        sums.addWord(
            Type.FLOAT,
            Double.doubleToRawLongBits(
                floats[group]
                    + (carry == 0 ? (double) integer : widened(integer, carry).doubleValue())));
      } else if (carry != 0) {
        if (!arePartial) {
          throw Arithmetic.overflow();
        }
        sums.add(Seq.of(integer, carry));
      } else {
        sums.addWord(kind == 0 ? Type.NULL : Type.LONG, integer);
      }
    }
    return sums.build();
  }

  private static Number widened(long low, long carry) {
    return carry == 0
        ? (Number) low
        : new BigDecimal(
            BigInteger.valueOf(carry).shiftLeft(Long.SIZE).add(BigInteger.valueOf(low)));
  }

  @Override
  public long bytes() {
    return 8L * (integers.length + carries.length + floats.length)
        + kinds.length
        + 48L * decimals.length
        + (scaled == null ? 0 : scaled.bytes());
  }
}
