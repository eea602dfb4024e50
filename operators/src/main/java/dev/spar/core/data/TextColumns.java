package dev.spar.core.data;

import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies coded text into a pool of its own. */
final class TextColumns {

  private TextColumns() {}

  /** Joins columns of coded text or of nulls; null if the text is too much for one pool. */
  static @Nullable Column concat(List<Column> parts, int total) {
    boolean dictionaries = true;
    long bytes = 0;
    for (Column part : parts) {
      if (part instanceof CodedColumn coded && coded.pool() instanceof Strings strings) {
        dictionaries &= strings.isDictionary();
      }
    }
    if (dictionaries) {
      return mergeDictionaries(parts, total);
    }
    for (Column part : parts) {
      bytes += part instanceof CodedColumn coded ? bytesUsed(coded) : 0;
    }
    return bytes > StringsBuilder.MAX_BYTES ? null : copyBytes(parts, total, (int) bytes);
  }

  /** The same strings, without the many others that their pool would keep alive. */
  static Column detached(CodedColumn text) {
    boolean sparse = text.size < text.pool().size() / 2;
    Column copy = sparse ? concat(List.of(text), text.size) : null;
    return copy == null ? text : copy;
  }

  private static long bytesUsed(CodedColumn text) {
    Strings strings = (Strings) text.pool();
    if (text.explicitCodes() == null) {
      return (long) strings.start(text.first() + text.size) - strings.start(text.first());
    }
    long bytes = 0;
    for (int i = 0; i < text.size; i++) {
      int code = text.code(i);
      bytes += code < 0 ? 0 : strings.end(code) - strings.start(code);
    }
    return bytes;
  }

  private static Column mergeDictionaries(List<Column> parts, int total) {
    StringsBuilder merged = new StringsBuilder();
    int[] codes = new int[total];
    int signs = 0;
    int at = 0;
    boolean interning = true;
    for (Column part : parts) {
      if (part instanceof CodedColumn coded) {
        int before = merged.size();
        signs |= recode(coded, merged, interning, codes, at);
        // Text that keeps bringing new strings is not worth a dictionary.
        interning &= before < Thresholds.LARGE_DICTIONARY || merged.size() - before < part.size / 4;
      } else {
        Arrays.fill(codes, at, at + part.size, -1);
        signs = -1;
      }
      at += part.size;
    }
    return new CodedColumn(merged.build(), codes, total, signs < 0);
  }

  /** Returns the codes or-ed together, which is negative if there was a null. */
  private static int recode(
      CodedColumn part, StringsBuilder merged, boolean interning, int[] into, int at) {
    Strings strings = (Strings) part.pool();
    int[] knownPlusOne = new int[strings.size() <= 4L * part.size ? strings.size() : 0];
    int signs = 0;
    for (int i = 0; i < part.size; i++) {
      int code = part.code(i);
      int recoded = code >= 0 && code < knownPlusOne.length ? knownPlusOne[code] - 1 : -1;
      if (recoded < 0 && code >= 0) {
        recoded =
            interning
                ? merged.intern(strings.bytes(), strings.start(code), strings.end(code))
                : merged.add(strings.bytes(), strings.start(code), strings.end(code));
        if (code < knownPlusOne.length) {
          knownPlusOne[code] = recoded + 1;
        }
      }
      into[at + i] = recoded;
      signs |= recoded;
    }
    return signs;
  }

  private static Column copyBytes(List<Column> parts, int total, int totalBytes) {
    byte[] bytes = new byte[totalBytes];
    int[] offsets = new int[total + 1];
    int[] codes = null;
    int at = 0;
    for (Column part : parts) {
      if (part instanceof CodedColumn run && run.explicitCodes() == null) {
        copyRun(run, bytes, offsets, at);
        at += part.size;
        continue;
      }
      for (int i = 0; i < part.size; i++, at++) {
        int length = 0;
        if (part.isNull(i)) {
          codes = codes == null ? Ints.range(0, total) : codes;
          codes[at] = -1;
        } else {
          Strings strings = (Strings) ((CodedColumn) part).pool();
          int code = ((CodedColumn) part).code(i);
          length = strings.end(code) - strings.start(code);
          System.arraycopy(strings.bytes(), strings.start(code), bytes, offsets[at], length);
        }
        offsets[at + 1] = offsets[at] + length;
      }
    }
    Strings joined = new Strings(bytes, offsets, total, false);
    return codes == null ? CodedColumn.allOf(joined) : new CodedColumn(joined, codes, total, true);
  }

  private static void copyRun(CodedColumn run, byte[] bytes, int[] offsets, int at) {
    Strings strings = (Strings) run.pool();
    int start = strings.start(run.first());
    int shift = offsets[at] - start;
    System.arraycopy(strings.bytes(), start, bytes, offsets[at], (int) bytesUsed(run));
    for (int i = 0; i < run.size; i++) {
      offsets[at + i + 1] = strings.end(run.first() + i) + shift;
    }
  }
}
