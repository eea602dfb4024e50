package dev.spar.core.key;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.ParallelOwner;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Swar;
import dev.spar.core.data.Type;
import dev.spar.core.data.Utf8;
import dev.spar.core.tuning.Thresholds;

/**
 * Numbers strings from 0, by a word that stands for each. A string of up to seven bytes is that
 * word. A longer one is hashed, and then compared with the first string that had that hash.
 */
final class Utf8Codes extends IdCounter {
  /** In place of a code: for a null, and for a string whose hash another string has taken. */
  static final int APART = -2;

  private final LongIds byWord = new LongIds(this);

  /** The string of each code that stands for a hash; an empty one for the others. */
  private final StringsBuilder firsts = new StringsBuilder();

  /** The code of a string, -1 if it lacks one, or {@link #APART}. */
  int code(byte[] utf8, int from, int to, boolean adding) {
    long word = wordOf(utf8, from, to);
    int code = byWord.id(word, adding);
    if (code == firsts.size()) {
      firsts.add(utf8, from, word < 0 ? to : from);
    }
    return word >= 0 || code < 0 || firsts.holds(code, utf8, from, to) ? code : APART;
  }

  /** Likewise for the first {@code codes.length} of a column of coded strings. */
  void add(CodedColumn texts, int[] codes, ParallelOwner helpers) {
    incoming = codes.length;
    threads = helpers;
    codes(texts, codes, true);
    threads = ParallelOwner.ALONE;
  }

  /** Many threads may do this at once. */
  void find(CodedColumn texts, int[] codes) {
    codes(texts, codes, false);
  }

  /** Short stretches stay in the cache from pass to pass, but partitions need a long one. */
  private void codes(CodedColumn texts, int[] codes, boolean adding) {
    int count = codes.length;
    if (count <= Thresholds.TEXT_KEY_ROWS || (adding && outgrowsCache())) {
      codes(texts, new long[count], codes, adding);
      return;
    }
    long[] words = new long[Thresholds.TEXT_KEY_ROWS];
    int[] some = new int[words.length];
    for (int from = 0; from < count; from += some.length) {
      if (count - from < some.length || (adding && outgrowsCache())) {
        words = new long[count - from];
        some = new int[words.length];
      }
      codes((CodedColumn) texts.slice(from, from + some.length), words, some, adding);
      System.arraycopy(some, 0, codes, from, some.length);
    }
  }

  private void codes(CodedColumn texts, long[] words, int[] codes, boolean adding) {
    inBlocks(codes.length, (from, to) -> toWords(texts, from, to, words, codes));
    byWord.ids(words, codes, adding);
    if (adding) {
      keepNew(texts, words, codes);
    }
    Strings known = firsts.build();
    inBlocks(codes.length, (from, to) -> verify(texts, from, to, words, codes, known));
    for (int row = 0, end = texts.mayHold(Type.NULL) ? codes.length : 0; row < end; row++) {
      codes[row] = texts.code(row) < 0 ? APART : codes[row];
    }
  }

  private interface Work {
    void on(int from, int to);
  }

  private void inBlocks(int count, Work work) {
    (count > Thresholds.KEY_TASK_ROWS ? threads : ParallelOwner.ALONE)
        .inParallel(
            (count - 1) / Thresholds.KEY_TASK_ROWS + 1,
            task -> {
              int from = task * Thresholds.KEY_TASK_ROWS;
              work.on(from, from + Math.min(count - from, Thresholds.KEY_TASK_ROWS));
            });
  }

  /** A null has the word of the empty string. */
  private static void toWords(CodedColumn texts, int from, int to, long[] words, int[] scratch) {
    Strings pool = (Strings) texts.pool();
    for (int start = from; start < to; start += Thresholds.STRING_BLOCK) {
      int end = Math.min(to, start + Thresholds.STRING_BLOCK);
      if (texts.explicitCodes() != null) {
        pool.touch(texts.codes(), start, end, scratch, start);
      }
      for (int row = start; row < end; row++) {
        int code = texts.code(row);
        words[row] = code < 0 ? 0 : wordOf(pool.bytes(), pool.start(code), pool.end(code));
      }
    }
  }

  /** Negative if it is a hash. */
  private static long wordOf(byte[] utf8, int from, int to) {
    return to - from < Long.BYTES
        ? Swar.part(utf8, from, to) | (long) (to - from) << 56
        : Utf8.hash(utf8, from, to) >>> -Thresholds.TEXT_HASH_BITS | Long.MIN_VALUE;
  }

  /** It clears their words, since they need not be compared with themselves. */
  private void keepNew(CodedColumn texts, long[] words, int[] codes) {
    Strings pool = (Strings) texts.pool();
    long length = 0;
    for (int row = 0, code = firsts.size(); code < next; row++) {
      if (codes[row] == code) {
        length += words[row] < 0 ? pool.end(texts.code(row)) - pool.start(texts.code(row)) : 0;
        code++;
      }
    }
    firsts.reserve(next - firsts.size(), length);
    for (int row = 0; firsts.size() < next; row++) {
      if (codes[row] == firsts.size()) {
        int start = words[row] < 0 ? pool.start(texts.code(row)) : 0;
        firsts.add(pool.bytes(), start, words[row] < 0 ? pool.end(texts.code(row)) : 0);
        words[row] = 0;
      }
    }
  }

  private static void verify(
      CodedColumn texts, int from, int to, long[] words, int[] codes, Strings known) {
    Strings pool = (Strings) texts.pool();
    int[] rows = new int[Thresholds.STRING_BLOCK];
    int[] wanted = new int[rows.length];
    int[] scratch = new int[rows.length];
    for (int row = from; row < to; ) {
      int count = 0;
      for (; row < to && count < rows.length; row++) {
        rows[count] = row;
        wanted[count] = codes[row];
        count += (int) (words[row] >>> 63) & ~codes[row] >>> 31;
      }
      if (known.size() > Thresholds.CACHED_STRINGS) {
        known.touch(wanted, 0, count, scratch, 0);
      }
      for (int i = 0; i < count; i++) {
        if (!known.same(wanted[i], pool, texts.code(rows[i]))) {
          codes[rows[i]] = APART;
        }
      }
    }
  }

  boolean outgrowsCache() {
    return byWord.outgrowsCache();
  }

  long bytes() {
    return byWord.bytes() + firsts.bytesHeld();
  }
}
