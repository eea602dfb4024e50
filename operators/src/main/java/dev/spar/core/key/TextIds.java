package dev.spar.core.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.tuning.Thresholds;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Ids of strings: kept as Java strings until some arrive as UTF-8, and as UTF-8 from then on. */
final class TextIds {
  private static final int BYTES_A_BOXED_STRING = 104;

  private final IdCounter counter;
  private final Map<String, Integer> boxed = new HashMap<>();
  private final Ints idByCode = new Ints();
  private @Nullable StringsBuilder encoded;

  TextIds(IdCounter counter) {
    this.counter = counter;
  }

  int id(String text, boolean adding) {
    if (encoded != null && isEncodable(text)) {
      byte[] utf8 = text.getBytes(UTF_8);
      return id(encoded, utf8, 0, utf8.length, adding);
    }
    Integer id = boxed.get(text);
    if (id == null && adding) {
      id = counter.next++;
      boxed.put(text, id);
    }
    return id == null ? -1 : id;
  }

  int id(Strings pool, int code, boolean adding) {
    StringsBuilder known = encoded;
    if (known == null) {
      if (!adding || (pool.isDictionary() && pool.size() <= 64)) {
        return id(pool.value(code), adding);
      }
      known = encode();
    }
    return id(known, pool.bytes(), pool.start(code), pool.end(code), adding);
  }

  private int id(StringsBuilder known, byte[] utf8, int from, int to, boolean adding) {
    return idOf(adding ? known.intern(utf8, from, to) : known.find(utf8, from, to));
  }

  /** Finds what {@link #idOf} must then be given for each row, in order; false if it cannot. */
  boolean codes(CodedColumn texts, int[] codes, boolean adding) {
    StringsBuilder known = encoded == null && adding ? encode() : encoded;
    if (known != null) {
      known.codesOf(texts, codes, adding);
    }
    return known != null;
  }

  int idOf(int code) {
    if (code == idByCode.size()) {
      idByCode.add(counter.next++);
    }
    return code < 0 ? -1 : idByCode.get(code);
  }

  private StringsBuilder encode() {
    StringsBuilder known = new StringsBuilder();
    for (Map.Entry<String, Integer> entry : boxed.entrySet()) {
      if (isEncodable(entry.getKey())) {
        byte[] utf8 = entry.getKey().getBytes(UTF_8);
        known.intern(utf8, 0, utf8.length);
        idByCode.add(entry.getValue());
      }
    }
    boxed.keySet().removeIf(TextIds::isEncodable);
    encoded = known;
    return known;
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
        + (encoded == null ? 0 : encoded.bytesHeld() + 6L * idByCode.size());
  }
}
