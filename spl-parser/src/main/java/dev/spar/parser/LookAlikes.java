package dev.spar.parser;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Characters that word processors, web pages and East Asian keyboards put where SPL needs a plain
 * one. To the lexer they are letters, so unchecked they would surface as a baffling unknown name.
 */
public final class LookAlikes {
  private static final String DOUBLE_QUOTES = "“”„‟«»";
  private static final String SINGLE_QUOTES = "‘’‚‛";
  private static final int FIRST_KANA = 0x3040;
  private static final int FULL_WIDTH_SHIFT = 0xFEE0;

  private record LookAlike(String description, String cure, boolean visible) {}

  private LookAlikes() {}

  /** A hint for a name that turned out to be unknown, if it holds such a character. */
  public static @Nullable String hintFor(String name) {
    for (int i = 0; i < name.length(); i++) {
      LookAlike found = lookAlike(name.charAt(i));
      if (found != null) {
        return "It holds " + describe(name.charAt(i), found) + ". " + found.cure() + ".";
      }
    }
    return null;
  }

  /**
   * Refuses the first one outside quotes. Chinese and Japanese field names often hold full-width
   * brackets, so a visible one passes if a letter of such a script comes before it in the word.
   */
  static void check(List<Token> tokens) {
    for (Token token : tokens) {
      if (token.kind() == Token.Kind.WORD) {
        check(token);
      }
    }
  }

  private static void check(Token word) {
    boolean eastAsian = false;
    for (int i = 0; i < word.text().length(); i++) {
      char c = word.text().charAt(i);
      LookAlike found = lookAlike(c);
      if (found == null) {
        eastAsian |= c >= FIRST_KANA && Character.isLetter(c);
      } else if (!eastAsian || !found.visible()) {
        int at = word.span().start() + i;
        throw new SyntaxException(
            "the formula holds " + describe(c, found),
            new Span(at, at + 1),
            found.cure() + ". If it is part of a name, put the name in single quotes.");
      }
    }
  }

  static boolean isLookAlike(char c) {
    return lookAlike(c) != null;
  }

  static boolean holdsTypographicQuote(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (DOUBLE_QUOTES.indexOf(c) >= 0 || SINGLE_QUOTES.indexOf(c) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static String describe(char c, LookAlike found) {
    String shown = found.visible() ? " " + c : "";
    return String.format(Locale.ROOT, "%s%s (U+%04X)", found.description(), shown, (int) c);
  }

  private static @Nullable LookAlike lookAlike(char c) {
    if (c < 0x80) {
      return null;
    }
    if (DOUBLE_QUOTES.indexOf(c) >= 0) {
      return insteadOf("a typographic quote", "\"");
    }
    if (SINGLE_QUOTES.indexOf(c) >= 0) {
      return insteadOf("a typographic quote", "'");
    }
    if (c >= 0xFF01 && c <= 0xFF5E && !Character.isLetterOrDigit(c)) {
      return fullWidth((char) (c - FULL_WIDTH_SHIFT));
    }
    return switch (c) {
      case 0x00A0, 0x2007, 0x202F ->
          new LookAlike("a non-breaking space", "Replace it with an ordinary space", false);
      case 0x00AD, 0x200B, 0x200E, 0x200F, 0x202A, 0x202C, 0x2060, 0xFEFF ->
          new LookAlike("an invisible character", "Delete it", false);
      case 0x2010, 0x2011, 0x2013, 0x2014, 0x2212 -> insteadOf("a typographic dash", "-");
      case 0x00D7 -> insteadOf("a mathematical sign", "*");
      case 0x00F7 -> insteadOf("a mathematical sign", "/");
      case 0x2260 -> insteadOf("a mathematical sign", "!=");
      case 0x2264 -> insteadOf("a mathematical sign", "<=");
      case 0x2265 -> insteadOf("a mathematical sign", ">=");
      case 0x3001 -> fullWidth(',');
      case 0x3002 -> fullWidth('.');
      case 0x3010 -> fullWidth('[');
      case 0x3011 -> fullWidth(']');
      default -> null;
    };
  }

  private static LookAlike fullWidth(char plain) {
    return insteadOf("the full-width character", String.valueOf(plain));
  }

  private static LookAlike insteadOf(String description, String plain) {
    return new LookAlike(description, "Type a plain " + plain + " instead", true);
  }
}
