package dev.spar.core.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.tuning.Thresholds;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ids of strings: kept as Java strings until some arrive as UTF-8, and as UTF-8 from then on. */
final class TextIds {
  private static final int BYTES_A_BOXED_STRING = 104;

  private final IdCounter counter;
  private final Map<String, Integer> boxed = new HashMap<>();
  private @Nullable Utf8Codes encoded;

  private final IdsByCode idByCode = new IdsByCode();

  TextIds(IdCounter counter) {
    this.counter = counter;
  }

  int id(String text, boolean adding) {
    int code = encoded == null ? Utf8Codes.APART : codeOf(text, encoded, adding);
    if (code != Utf8Codes.APART) {
      return idByCode.get(code, adding, counter);
    }
    Integer id = boxed.get(text);
    if (id == null && adding) {
      id = counter.next++;
      boxed.put(text, id);
    }
    return id == null ? -1 : id;
  }

  private static int codeOf(String text, Utf8Codes known, boolean adding) {
    if (!isEncodable(text)) {
      return Utf8Codes.APART;
    }
    byte[] utf8 = text.getBytes(UTF_8);
    return known.code(utf8, 0, utf8.length, adding);
  }

  int id(Strings pool, int code, boolean adding) {
    Utf8Codes known = encoded;
    if (known == null && adding && !(pool.isDictionary() && pool.size() <= 64)) {
      known = encode();
    }
    int own =
        known == null
            ? Utf8Codes.APART
            : known.code(pool.bytes(), pool.start(code), pool.end(code), adding);
    return own == Utf8Codes.APART
        ? id(pool.value(code), adding)
        : idByCode.get(own, adding, counter);
  }

  /**
   * The ids of the first rows of a column of coded strings; false if it cannot find them in bulk.
   *
   * @param apart finds the id of a row that is null, or whose string must go by itself
   */
  boolean ids(CodedColumn texts, int[] ids, boolean adding, IntUnaryOperator apart) {
    Utf8Codes known = encoded == null && adding ? encode() : encoded;
    if (known == null) {
      return false;
    } else if (adding) {
      known.add(texts, ids, counter.threads);
      idByCode.makeRoom(known.size());
    } else {
      known.find(texts, ids);
    }
    for (int row = 0; row < ids.length; row++) {
      ids[row] =
          ids[row] == Utf8Codes.APART
              ? apart.applyAsInt(row)
              : idByCode.get(ids[row], adding, counter);
    }
    return true;
  }

  private Utf8Codes encode() {
    Utf8Codes known = new Utf8Codes();
    for (Iterator<Map.Entry<String, Integer>> each = boxed.entrySet().iterator();
        each.hasNext(); ) {
      Map.Entry<String, Integer> entry = each.next();
      int code = codeOf(entry.getKey(), known, true);
      if (code != Utf8Codes.APART) {
        idByCode.set(code, entry.getValue());
        each.remove();
      }
    }
    encoded = known;
    return known;
  }

  boolean outgrowsCache() {
    return encoded != null && encoded.outgrowsCache();
  }

  /** Boxed strings and nulls as coded ones, which are faster in a large table; else null. */
  static @Nullable Column encoded(Column values, int count) {
    if (values.type() != Type.STRING || count > Thresholds.ENCODED_STRING_KEYS) {
      return null;
    }
    StringsBuilder pool = new StringsBuilder(count, 16 * count);
    int[] codes = new int[count];
    for (int i = 0; i < count; i++) {
      codes[i] = -1;
      if (values.get(i) instanceof String text) {
        if (!isEncodable(text)) {
          return null;
        }
        byte[] utf8 = text.getBytes(UTF_8);
        codes[i] = pool.add(utf8, 0, utf8.length);
      }
    }
    return new CodedColumn(pool.build(), codes, count, values.mayHold(Type.NULL));
  }

  /** Half a surrogate pair has no UTF-8 form. */
  private static boolean isEncodable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return UTF_8.newEncoder().canEncode(text);
      }
    }
    return true;
  }

  long bytes() {
    return (long) BYTES_A_BOXED_STRING * boxed.size()
        + (encoded == null ? 0 : encoded.bytes() + idByCode.bytes());
  }
}
