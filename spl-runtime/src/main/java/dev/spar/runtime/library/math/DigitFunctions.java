package dev.spar.runtime.library.math;

import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers as digits in some base, and back. */
public final class DigitFunctions {
  private static final String DIGITS =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ#$";

  private DigitFunctions() {}

  /** The options of {@code bits}. */
  public record Spelling(
      @Option(letter = 'h', doc = "The digits are hexadecimal.") boolean hex,
      @Option(letter = 'd', doc = "The digits are decimal.") boolean denary,
      @Option(letter = 'n', doc = "The digits are booleans.") boolean booleans,
      @Option(letter = 'r', doc = "The lowest digit comes first.") boolean reversed,
      @Option(letter = 'l', doc = "The result is a decimal, of any size.") boolean large,
      @Option(
              letter = 's',
              doc = "The result is the digits as a string; a single number is spelled out.")
          boolean text) {
    private int radix() {
      return hex ? 16 : denary ? 10 : 2;
    }
  }

  @SplFunction(
      form = "bits(values, ...)",
      doc =
          "The integer with these binary digits, highest first. They may be arguments, a sequence or a string.")
  @Example(spl = "bits(1,0,1)", gives = "5")
  @Example(spl = "bits@sh(255)", gives = "\"ff\"")
  public static @Nullable Object bits(List<@Nullable Object> values, Spelling spelling) {
    Object single = values.size() == 1 ? values.get(0) : null;
    if (values.size() == 1 && single == null) {
      return null;
    }
    StringBuilder digits = new StringBuilder();
    if (single instanceof Number number) {
      if (!spelling.text()) {
        return spelling.large() ? Values.decimal(number) : number;
      }
      digits.append(spelled(number, spelling.radix()));
      return (spelling.reversed() ? digits.reverse() : digits).toString();
    }
    if (single instanceof String text) {
      text.chars().forEach(c -> digits.append(digit(Character.toString(c), spelling)));
    } else {
      NumericArguments.listed(values).forEach(value -> digits.append(digit(value, spelling)));
    }
    if (spelling.text()) {
      return digits.toString();
    }
    String highestFirst = "0" + (spelling.reversed() ? digits.reverse() : digits);
    BigInteger number = new BigInteger(highestFirst, spelling.radix());
    if (spelling.large()) {
      return new BigDecimal(number);
    }
    if (number.bitLength() > (spelling.denary() ? Long.SIZE - 1 : Long.SIZE)) {
      throw new SplException(ErrorCode.OVERFLOW, "overflow: the digits are too many for a long")
          .hint("bits@l gives a decimal.");
    }
    return number.longValue();
  }

  private static char digit(@Nullable Object value, Spelling spelling) {
    long digit = -1;
    if (spelling.booleans() && value instanceof Boolean truth) {
      digit = truth ? 1 : 0;
    } else if (value instanceof Number number) {
      digit = number.longValue();
    } else if (value instanceof String text && text.length() == 1) {
      digit = Character.digit(text.charAt(0), spelling.radix());
    }
    if (digit < 0 || digit >= spelling.radix()) {
      throw Misuse.wrongValue("bits", "digits of base " + spelling.radix(), value);
    }
    return Character.toUpperCase(DIGITS.charAt((int) digit));
  }

  @SplFunction(form = "bin(number)", doc = "The binary digits of an integer, highest first.")
  @Example(spl = "bin(10)", gives = "[1, 0, 1, 0]")
  public static Seq bin(Number number) {
    return listed(number, 2, false);
  }

  @SplFunction(form = "hex(number)", doc = "The hexadecimal digits of an integer, highest first.")
  @Example(spl = "hex(171)", gives = "[10, 11]")
  public static Seq hex(Number number, @Option(letter = 's', doc = "As strings.") boolean asText) {
    return listed(number, 16, asText);
  }

  private static Seq listed(Number number, int radix, boolean asText) {
    List<Object> digits = new ArrayList<>();
    String text = spelled(number, radix);
    for (int i = 0; i < text.length(); i++) {
      digits.add(
          asText ? text.substring(i, i + 1) : (Object) Character.digit(text.charAt(i), radix));
    }
    return Seq.copyOf(digits);
  }

  /** A negative number is spelled by its 64 bits, except in base 10. */
  private static String spelled(Number number, int radix) {
    if (number instanceof BigDecimal exact && (exact.signum() >= 0 || radix == 10)) {
      return exact.toBigInteger().toString(radix);
    }
    long bits = number.longValue();
    return radix == 10 ? Long.toString(bits) : Long.toUnsignedString(bits, radix);
  }

  @SplFunction(
      form = "digits(text:from, to)",
      doc =
          "An integer's text rewritten from one base in another, each from 2 to 64 and by default 10. The digits are 0-9, a-z, A-Z, # and $.")
  @Example(spl = "digits(\"ff\":16,2)", gives = "\"11111111\"")
  public static String digits(String text, @Nullable Integer from, @Nullable Integer to) {
    BigInteger oldBase = base(from);
    BigInteger newBase = base(to);
    boolean negative = text.startsWith("-");
    int start = negative || text.startsWith("+") ? 1 : 0;
    BigInteger number = BigInteger.ZERO;
    for (int i = start; i < Math.max(text.length(), start + 1); i++) {
      int digit = i < text.length() ? DIGITS.indexOf(text.charAt(i)) : -1;
      if (digit < 0 || digit >= oldBase.intValue()) {
        throw Misuse.wrongValue("digits", "an integer in base " + oldBase, text);
      }
      number = number.multiply(oldBase).add(BigInteger.valueOf(digit));
    }
    if (number.signum() == 0) {
      return "0";
    }
    StringBuilder lowestFirst = new StringBuilder();
    while (number.signum() > 0) {
      BigInteger[] division = number.divideAndRemainder(newBase);
      lowestFirst.append(DIGITS.charAt(division[1].intValue()));
      number = division[0];
    }
    return lowestFirst.append(negative ? "-" : "").reverse().toString();
  }

  private static BigInteger base(@Nullable Integer base) {
    if (base != null && (base < 2 || base > DIGITS.length())) {
      throw Misuse.wrongValue("digits", "a base from 2 to " + DIGITS.length(), base);
    }
    return BigInteger.valueOf(base == null ? 10 : base);
  }
}
