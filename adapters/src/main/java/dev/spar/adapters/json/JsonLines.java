package dev.spar.adapters.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.text.Encodings;
import dev.spar.adapters.text.TextBytes;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON Lines file: how it is cut into pieces and parsed, and the names found in it so far. */
final class JsonLines {
  static final int BYTES_A_ROW = 100;
  private static final long LONGEST_LINE = Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 8);

  final DataFile file;
  private final long sampleBytes;
  private @Nullable List<String> names;
  private boolean complete;

  JsonLines(DataFile file, long sampleBytes) {
    this.sampleBytes = sampleBytes;
    this.file = file;
  }

  /** The names of the objects' members: in the file's start, unless all have been asked for. */
  synchronized List<String> names() {
    if (names == null) {
      names = namesIn(0, sampleBytes);
    }
    return names;
  }

  synchronized boolean knowsAllNames() {
    return complete;
  }

  /** Reads the whole file, once, for names that its start lacks. */
  synchronized List<String> allNames() {
    if (!complete) {
      names = namesIn(0, Long.MAX_VALUE);
    }
    return names();
  }

  /** The names in the lines that start from one position up to about another. */
  synchronized List<String> namesIn(long start, long limit) {
    try (TextBytes text = TextBytes.open(file)) {
      List<Long> ends = new ArrayList<>(List.of(start));
      long end = start;
      while (end < limit && text.clamp(end + 1) > end) {
        end = endOfPiece(text, end);
        ends.add(end);
      }
      List<List<String>> found = new ArrayList<>(Collections.nCopies(ends.size() - 1, List.of()));
      file.job()
          .inParallel(
              found.size(),
              i -> {
                PathValues objects = parse(text, ends.get(i), ends.get(i + 1), Set.of());
                found.set(i, Assembly.names(List.of(objects)));
              });
      complete |= start == 0 && text.clamp(end + 1) == end;
      return found.stream().flatMap(List::stream).distinct().toList();
    }
  }

  long endOfPiece(TextBytes text, long from) {
    return lineStart(text, from + Thresholds.JSON_MORSEL_BYTES);
  }

  /** The first start of a line at or after a position, or the end of the text. */
  long lineStart(TextBytes text, long position) {
    byte[] block = new byte[1 << 12];
    for (long at = position - 1; at >= 0; at += block.length) {
      long end = text.clamp(at + block.length);
      if (end <= at) {
        return end;
      } else if (at - position > LONGEST_LINE) {
        throw new SplException(
            ErrorCode.LIMIT,
            text.place(position) + " is longer than " + (LONGEST_LINE >> 20) + " MB");
      }
      text.read(at, block, 0, (int) (end - at));
      int lineEnd = lineEnd(block, 0, (int) (end - at));
      if (lineEnd < end - at) {
        return at + lineEnd + 1;
      }
    }
    return 0;
  }

  private static int lineEnd(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    return at;
  }

  /** The objects of whole lines. Members that are not wanted are named, but have no values. */
  PathValues parse(TextBytes text, long from, long to, @Nullable Set<String> wanted) {
    byte[] bytes = new byte[(int) (to - from)];
    text.read(from, bytes, 0, bytes.length);
    if (Encodings.decode(bytes, 0, bytes.length, UTF_8) == null) {
      int bad = Encodings.firstUndecodable(bytes, 0, bytes.length, UTF_8);
      throw file.undecodable(text.place(from + bad), null);
    }
    PathValues objects = new PathValues();
    JsonScanner scanner = new JsonScanner(bytes, 0, 0, JsonDialect.typed(false, file.job()));
    for (int start = 0; start < bytes.length; ) {
      int end = lineEnd(bytes, start, bytes.length);
      scanner.moveTo(start, end);
      try {
        if (scanner.peek() == '{') {
          scanner.object(objects, wanted);
        }
        if (scanner.peek() >= 0) {
          throw scanner.expected("one object on each line");
        }
      } catch (JsonScanner.Malformed e) {
        throw e.onLine(text.place(from + start), bytes, start);
      }
      start = end + 1;
    }
    return objects;
  }
}
