package dev.spar.adapters.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.data.Utf8;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a whole JSON text: objects become records, and arrays sequences or tables. */
public final class JsonReader {

  /** How much of the first object, up to its first colon, a likely start of another must repeat. */
  private static final int LONGEST_OPENING = 64;

  private static final Pattern NOT_A_SCALAR = Pattern.compile("[\\[{\r\n]");

  private final byte[] text;
  private final JsonDialect dialect;
  private final Job job;

  private JsonReader(byte[] text, JsonDialect dialect, Job job) {
    this.text = text;
    this.dialect = dialect;
    this.job = job;
  }

  /** The value of the text, which came from the named file unless that is null. */
  public static @Nullable Object read(
      String json, @Nullable String file, JsonDialect dialect, Job job) {
    byte[] text = (json.startsWith("\uFEFF") ? json.substring(1) : json).getBytes(UTF_8);
    try {
      return new JsonReader(text, dialect, job).document();
    } catch (JsonScanner.Malformed e) {
      throw e.in(file, text);
    }
  }

  /** The objects that a column's strings hold, one each; null if any holds something else. */
  public static @Nullable Column objects(Column texts, JsonDialect dialect, Job job) {
    if (texts.types() != Type.STRING.bit()) {
      return null;
    }
    PathValues objects = new PathValues();
    for (int row = 0; row < texts.size(); row++) {
      Utf8 text =
          texts instanceof CodedColumn coded
              ? ((Strings) coded.pool()).utf8(coded.code(row))
              : Utf8.of((String) Objects.requireNonNull(texts.get(row)));
      JsonScanner scanner =
          new JsonScanner(text.bytes(), text.start(), text.start() + text.length(), dialect);
      if (scanner.peek() != '{') {
        return null;
      }
      try {
        scanner.value(objects);
        scanner.requireEnd();
      } catch (JsonScanner.Malformed e) {
        return null;
      }
    }
    return new Assembly(false, job).column(List.of(objects));
  }

  private @Nullable Object document() {
    JsonScanner scanner = new JsonScanner(text, 0, text.length, dialect);
    Assembly assembly = new Assembly(dialect.unites(), job);
    int first = scanner.peek();
    if (first != '[' && first != '{' && first != '"' && first != '\'') {
      String bare = new String(text, UTF_8).strip();
      if (!dialect.expressions() && NOT_A_SCALAR.matcher(bare).find()) {
        throw scanner.expected("[ or {, with no comment or other text before it,");
      }
      return bare.isEmpty() ? null : dialect.bareValues().apply(bare);
    }
    if (first == '[' && text.length > 2 * Thresholds.JSON_MORSEL_BYTES && !dialect.expressions()) {
      List<PathValues> pieces = inPieces(scanner.position() + 1);
      if (pieces != null) {
        return assembly.array(pieces);
      }
    }
    PathValues root = new PathValues();
    scanner.value(root);
    scanner.requireEnd();
    return assembly.column(List.of(root)).get(0);
  }

  /**
   * Reads the items of the outermost array in parallel, from guessed starts. The first start is
   * certain, and a piece that ends with a comma exactly at the next proves that one. Null if a
   * guess was wrong or the text is malformed, which a plain read then tells apart.
   */
  private @Nullable List<PathValues> inPieces(int from) {
    Ints starts = likelyStarts(from);
    List<PathValues> pieces = Stream.generate(PathValues::new).limit(starts.size()).toList();
    AtomicBoolean failed = new AtomicBoolean();
    job.inParallel(
        starts.size(),
        i -> {
          int to = i + 1 < starts.size() ? starts.get(i + 1) : text.length;
          if (!failed.get() && !readPiece(starts.get(i), to, pieces.get(i))) {
            failed.set(true);
          }
        });
    return failed.get() ? null : pieces;
  }

  private boolean readPiece(int from, int to, PathValues items) {
    JsonScanner scanner = new JsonScanner(text, from, to, dialect);
    boolean last = to == text.length;
    try {
      do {
        scanner.value(items);
        if (!scanner.take(',')) {
          return last && scanner.take(']') && scanner.peek() < 0;
        }
      } while (scanner.peek() >= 0);
      return !last;
    } catch (JsonScanner.Malformed e) {
      return false;
    }
  }

  /** Places after a comma where an object opens just as the array's first does. */
  private Ints likelyStarts(int from) {
    Ints starts = new Ints();
    starts.add(from);
    JsonScanner scanner = new JsonScanner(text, from, text.length, dialect);
    if (scanner.peek() != '{') {
      return starts;
    }
    int opening = scanner.position();
    int length = 1;
    while (length < LONGEST_OPENING
        && opening + length < text.length
        && text[opening + length - 1] != ':') {
      length++;
    }
    for (long next = (long) opening + Thresholds.JSON_MORSEL_BYTES;
        next < text.length - length;
        next++) {
      if (text[(int) next] == ',') {
        scanner.moveTo((int) next + 1, text.length - length);
        int at = scanner.peek() == '{' ? scanner.position() : -1;
        if (at >= 0 && Arrays.equals(text, at, at + length, text, opening, opening + length)) {
          starts.add(at);
          next = (long) at + Thresholds.JSON_MORSEL_BYTES;
        }
      }
    }
    return starts;
  }
}
