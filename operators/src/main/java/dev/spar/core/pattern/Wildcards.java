package dev.spar.core.pattern;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.Utf8;
import dev.spar.core.data.WordColumn;
import dev.spar.core.value.MadeFromText;
import dev.spar.core.value.Memo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A pattern of {@code like}: pieces of fixed length with any run of characters between them. */
public final class Wildcards {
  private static final Memo<String, Wildcards> PLAIN =
      new Memo<>(pattern -> new Wildcards(pattern, '*', '?'));
  private static final Memo<String, Wildcards> SQL =
      new Memo<>(pattern -> new Wildcards(pattern, '%', '_'));

  /** Most strings would hold a shorter piece. */
  private static final int SHORTEST_SOUGHT = 3;

  private final Piece[] pieces;

  /** The pieces as UTF-8; null if any has a free character. */
  private final byte @Nullable [][] encoded;

  /** Likewise in lower case; null also if any is not ASCII. */
  private final byte @Nullable [][] lowered;

  private Wildcards(String pattern, char anyRun, char anyOne) {
    List<Piece> found = new ArrayList<>();
    StringBuilder letters = new StringBuilder();
    BitSet free = new BitSet();
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      char next = i + 1 < pattern.length() ? pattern.charAt(i + 1) : 0;
      if (c == '\\' && (next == anyRun || next == anyOne)) {
        letters.append(next);
        i++;
      } else if (c == anyRun) {
        found.add(new Piece(letters.toString(), free));
        letters.setLength(0);
        free = new BitSet();
      } else {
        free.set(letters.length(), c == anyOne);
        letters.append(c);
      }
    }
    found.add(new Piece(letters.toString(), free));
    pieces = found.toArray(new Piece[0]);
    boolean plain =
        found.stream().allMatch(piece -> piece.free.isEmpty())
            && UTF_8.newEncoder().canEncode(pattern);
    encoded =
        plain
            ? found.stream().map(piece -> piece.letters.getBytes(UTF_8)).toArray(byte[][]::new)
            : null;
    lowered =
        plain && US_ASCII.newEncoder().canEncode(pattern)
            ? found.stream()
                .map(piece -> piece.letters.toLowerCase(Locale.ROOT).getBytes(UTF_8))
                .toArray(byte[][]::new)
            : null;
  }

  /** A pattern in both spellings. */
  @MadeFromText
  public record Readings(Wildcards plain, Wildcards sql) {
    public static Readings of(String pattern) {
      return new Readings(PLAIN.get(pattern), SQL.get(pattern));
    }
  }

  public static Wildcards of(String pattern, boolean sql) {
    return (sql ? SQL : PLAIN).get(pattern);
  }

  /** Taking each inner piece as early as it fits never loses a match, so nothing backtracks. */
  public boolean matches(String text, boolean anyCase) {
    Piece head = pieces[0];
    if (pieces.length == 1) {
      return text.length() == head.length() && head.isAt(text, 0, anyCase);
    }
    Piece tail = pieces[pieces.length - 1];
    int from = head.length();
    int end = text.length() - tail.length();
    if (from > end || !head.isAt(text, 0, anyCase) || !tail.isAt(text, end, anyCase)) {
      return false;
    }
    for (int i = 1; i < pieces.length - 1; i++) {
      int at = pieces[i].find(text, from, anyCase);
      from = at + pieces[i].length();
      if (at < 0 || from > end) {
        return false;
      }
    }
    return true;
  }

  public boolean matches(Utf8 text, boolean anyCase) {
    if (anyCase && lowered != null && text.isAscii()) {
      return matches(lowered, text.flipCase('A').bytes(), 0, text.length());
    }
    return (encoded == null || anyCase)
        ? matches(text.string(), anyCase)
        : matches(encoded, text.bytes(), text.start(), text.start() + text.length());
  }

  /**
   * A truth for each string of a column, found by one search through all their bytes. Null if the
   * strings are not end to end, or if the pattern has no inner piece that is worth the search.
   */
  public @Nullable Column matchesEach(Column values) {
    byte[] sought = {};
    for (int i = 1; encoded != null && i < encoded.length - 1; i++) {
      sought = encoded[i].length > sought.length ? encoded[i] : sought;
    }
    if (encoded == null
        || sought.length < SHORTEST_SOUGHT
        || !(values instanceof CodedColumn texts
            && texts.explicitCodes() == null
            && texts.pool() instanceof Strings pool)) {
      return null;
    }
    long[] truths = new long[texts.size()];
    int first = texts.first();
    int end = pool.start(first + truths.length);
    for (int code = first; code < first + truths.length; code++) {
      int found = Utf8.endOfFirst(pool.bytes(), pool.start(code), end, sought);
      if (found < 0) {
        break;
      }
      while (pool.end(code) < found) {
        code++;
      }
      truths[code - first] =
          matches(encoded, pool.bytes(), pool.start(code), pool.end(code)) ? 1 : 0;
    }
    return new WordColumn(Type.BOOL, truths);
  }

  private static boolean matches(byte[][] parts, byte[] bytes, int start, int end) {
    int from = start + parts[0].length;
    if (parts.length == 1) {
      return from == end && Utf8.hasAt(bytes, start, parts[0]);
    }
    int tail = end - parts[parts.length - 1].length;
    if (from > tail
        || !Utf8.hasAt(bytes, start, parts[0])
        || !Utf8.hasAt(bytes, tail, parts[parts.length - 1])) {
      return false;
    }
    for (int i = 1; from >= 0 && i < parts.length - 1; i++) {
      from = Utf8.endOfFirst(bytes, from, tail, parts[i]);
    }
    return from >= 0;
  }

  /** Letters, of which the free ones stand for any character. */
  private record Piece(String letters, BitSet free) {
    int length() {
      return letters.length();
    }

    boolean isAt(String text, int at, boolean anyCase) {
      if (free.isEmpty()) {
        return text.regionMatches(anyCase, at, letters, 0, length());
      }
      for (int i = 0; i < length(); i++) {
        if (!free.get(i) && !text.regionMatches(anyCase, at + i, letters, i, 1)) {
          return false;
        }
      }
      return true;
    }

    /** False only for two ASCII characters that differ in any case. */
    private boolean mayStartAt(String text, int at) {
      return letters.isEmpty()
          || ((text.charAt(at) ^ letters.charAt(0)) & ~32) == 0
          || (text.charAt(at) | letters.charAt(0)) > 127
          || free.get(0);
    }

    int find(String text, int from, boolean anyCase) {
      if (free.isEmpty() && !anyCase) {
        return text.indexOf(letters, from);
      }
      for (int at = from; at <= text.length() - length(); at++) {
        if (mayStartAt(text, at) && isAt(text, at, anyCase)) {
          return at;
        }
      }
      return -1;
    }
  }
}
