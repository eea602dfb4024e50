package dev.spar.runtime.library.text;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Utf8;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.JoinsTexts;
import dev.spar.core.function.MeasuresText;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.job.RandomSource;
import dev.spar.core.value.Texts;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Measuring, cutting and building strings. */
public final class StringFunctions {
  private static final int LONGEST_STRING = Integer.MAX_VALUE - 8;

  private StringFunctions() {}

  @SplFunction(form = "len(text)", doc = "The length of a string, in UTF-16 units.")
  @Example(spl = "len(\"hello\")", gives = "5")
  @MeasuresText
  public static int len(String text) {
    return text.length();
  }

  public static int len(Utf8 text) {
    return text.units();
  }

  @SplFunction(
      form = "left(text, count)",
      doc = "The first characters. A negative count leaves out that many at the end.")
  @Example(spl = "left(\"abcdef\",2)", gives = "\"ab\"")
  public static String left(String text, int count) {
    return text.substring(0, kept(text.length(), count));
  }

  public static Utf8 left(Utf8 text, int count) {
    return text.substring(0, kept(text.units(), count));
  }

  @SplFunction(
      form = "right(text, count)",
      doc = "The last characters. A negative count leaves out that many at the start.")
  @Example(spl = "right(\"abcdef\",2)", gives = "\"ef\"")
  public static String right(String text, int count) {
    return text.substring(text.length() - kept(text.length(), count));
  }

  public static Utf8 right(Utf8 text, int count) {
    int units = text.units();
    return text.substring(units - kept(units, count), units);
  }

  private static int kept(int length, int count) {
    return count < 0 ? Math.max(0, length + count) : Math.min(count, length);
  }

  @SplFunction(form = "mid(text, start)", doc = "The characters from a position to the end.")
  @Example(spl = "mid(\"abcdef\",4)", gives = "\"def\"")
  public static String mid(String text, int start) {
    return mid(text, start, text.length());
  }

  public static Utf8 mid(Utf8 text, int start) {
    return mid(text, start, text.length());
  }

  @SplFunction(
      form = "mid(text, start, count)",
      doc = "At most this many characters from a position.")
  @Example(spl = "mid(\"abcdef\",2,3)", gives = "\"bcd\"")
  public static String mid(String text, int start, int count) {
    int from = midStart(text.length(), start);
    return text.substring(from, from + Math.min(count("mid", count), text.length() - from));
  }

  public static Utf8 mid(Utf8 text, int start, int count) {
    int units = text.units();
    int from = midStart(units, start);
    return text.substring(from, from + Math.min(count("mid", count), units - from));
  }

  private static int midStart(int length, int start) {
    if (start < 1) {
      throw Misuse.wrongValue("mid", "a start of 1 or more", start);
    }
    return Math.min(start - 1, length);
  }

  @SplFunction(form = "fill(text, times)", doc = "The string repeated.")
  @Example(spl = "fill(\"ab\",3)", gives = "\"ababab\"")
  public static String fill(String text, int times, Context context) {
    requireRoom((long) text.length() * count("fill", times), context);
    return text.repeat(times);
  }

  @SplFunction(
      form = "pad(text, filler, width)",
      doc = "Lengthens a string to the width with repeats of the filler on its left.")
  @Example(spl = "pad(\"7\",\"0\",3)", gives = "\"007\"")
  public static String pad(
      @Nullable String text,
      String filler,
      int width,
      @Option(letter = 'r', doc = "Fill on the right.") boolean onRight,
      Context context) {
    if (text == null) {
      throw Misuse.wrongType("pad", "a string", null);
    }
    if (width <= text.length()) {
      return text;
    }
    if (filler.isEmpty()) {
      throw Misuse.wrongValue("pad", "something to fill with", filler);
    }
    requireRoom(width, context);
    int missing = width - text.length();
    String padding = filler.repeat(missing / filler.length());
    if (padding.length() < missing) {
      padding = padding.concat(filler.substring(0, missing - padding.length()));
    }
    return onRight ? text.concat(padding) : padding.concat(text);
  }

  @SplFunction(
      form = "rands(alphabet, count)",
      doc = "A string of characters drawn at random from the alphabet.",
      pure = false)
  @Example(spl = "rands(\"x\",3)", gives = "\"xxx\"")
  public static String rands(String alphabet, int count, Context context) {
    requireRoom(count("rands", count), context);
    if (alphabet.isEmpty()) {
      throw Misuse.wrongValue("rands", "characters to draw from", alphabet);
    }
    Random random = RandomSource.of(context.job());
    char[] drawn = new char[count];
    for (int i = 0; i < count; i++) {
      drawn[i] = alphabet.charAt(random.nextInt(alphabet.length()));
    }
    return new String(drawn);
  }

  @SplFunction(form = "uuid()", doc = "A new random identifier of 36 characters.", pure = false)
  @Example(spl = "len(uuid())", gives = "36")
  public static String uuid() {
    return UUID.randomUUID().toString();
  }

  @SplFunction(
      form = "concat(values, ...)",
      doc = "The texts of the values, joined. Sequences are flattened and nulls add nothing.")
  @Example(spl = "concat(\"a\",null,[1,2])", gives = "\"a12\"")
  @JoinsTexts
  public static String concat(List<@Nullable Object> values) {
    StringBuilder text = new StringBuilder();
    appendFlattened(text, values, 0);
    return text.toString();
  }

  private static void appendFlattened(
      StringBuilder text, Iterable<@Nullable Object> values, int depth) {
    for (Object value : values) {
      if (value instanceof Seq members) {
        appendFlattened(text, members, Texts.deeper(depth));
      } else if (value != null) {
        text.append(Texts.of(value));
      }
    }
  }

  private static int count(String function, int count) {
    if (count < 0) {
      throw Misuse.wrongValue(function, "a count of 0 or more", count);
    }
    return count;
  }

  private static void requireRoom(long characters, Context context) {
    if (characters > LONGEST_STRING / Character.BYTES) {
      throw SplException.outOfMemory();
    }
    context.job().memory().requireRoomFor(characters * Character.BYTES);
  }
}
