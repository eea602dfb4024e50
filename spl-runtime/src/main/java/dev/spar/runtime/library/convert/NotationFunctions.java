package dev.spar.runtime.library.convert;

import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Numbers in special notations: colours, cell addresses and Chinese numerals. */
public final class NotationFunctions {
  private static final String[] GROUP_UNITS = {"", "万", "亿", "万亿", "亿亿"};

  private NotationFunctions() {}

  @SplFunction(
      form = "rgb(red, green, blue, alpha)",
      doc = "A colour packed into an int. Alpha is 255 by default.")
  @Example(spl = "rgb(1,2,3,0)", gives = "66051")
  public static int rgb(int red, int green, int blue, @Nullable Integer alpha) {
    return part(alpha == null ? 255 : alpha) << 24
        | part(red) << 16
        | part(green) << 8
        | part(blue);
  }

  private static int part(int level) {
    if (level < 0 || level > 255) {
      throw Misuse.wrongValue("rgb", "levels from 0 to 255", level);
    }
    return level;
  }

  @SplFunction(form = "cellname(row, column)", doc = "The address of a spreadsheet cell.")
  @Example(spl = "cellname(3,28)", gives = "\"AB3\"")
  public static String cellname(int row, int column) {
    if (row < 1 || column < 1) {
      throw Misuse.wrongValue("cellname", "positions of 1 or more", Math.min(row, column));
    }
    StringBuilder letters = new StringBuilder();
    for (int rest = column; rest > 0; rest = (rest - 1) / 26) {
      letters.append((char) ('A' + (rest - 1) % 26));
    }
    return letters.reverse().append(row).toString();
  }

  @SplFunction(
      form = "chn(number)",
      doc = "The whole part of a number in Chinese numerals, digit by digit.")
  @Example(spl = "chn@a(1203)", gives = "\"一千二百零三\"")
  public static String chn(
      Number number,
      @Option(letter = 'u', doc = "In the financial forms.") boolean financial,
      @Option(letter = 'a', doc = "With units.") boolean withUnits,
      @Option(letter = 'b', doc = "As an amount of money.") boolean money) {
    String numerals = financial ? "零壹贰叁肆伍陆柒捌玖" : "零一二三四五六七八九";
    long whole = NumberConversions.truncated("long", number.doubleValue());
    BigDecimal size = new BigDecimal(number.toString()).abs();
    String digits = size.toBigInteger().toString();
    StringBuilder text =
        new StringBuilder(whole < 0 || (money && number.doubleValue() < 0) ? "负" : "");
    if ((withUnits || money) && whole != 0) {
      appendWithUnits(text, digits, numerals, financial ? "拾佰仟" : "十百千");
    } else {
      digits.chars().forEach(digit -> text.append(numerals.charAt(digit - '0')));
    }
    if (money) {
      appendCents(text, size.remainder(BigDecimal.ONE).movePointRight(2).intValue(), numerals);
    }
    return text.toString();
  }

  private static void appendWithUnits(
      StringBuilder text, String digits, String numerals, String units) {
    boolean owesZero = false;
    boolean groupHasDigit = false;
    for (int i = 0; i < digits.length(); i++) {
      int digit = digits.charAt(i) - '0';
      int place = digits.length() - 1 - i;
      if (digit != 0) {
        text.append(owesZero ? "零" : "").append(numerals.charAt(digit));
        text.append(units, Math.max(0, place % 4 - 1), place % 4);
        groupHasDigit = true;
      }
      owesZero = digit == 0;
      if (place % 4 == 0 && groupHasDigit) {
        text.append(GROUP_UNITS[place / 4]);
        groupHasDigit = false;
      }
    }
  }

  private static void appendCents(StringBuilder text, int cents, String numerals) {
    text.append('元');
    if (cents > 0) {
      text.append(numerals.charAt(cents / 10)).append(cents < 10 ? "" : "角");
    }
    text.append(cents % 10 == 0 ? "整" : numerals.charAt(cents % 10) + "分");
  }
}
