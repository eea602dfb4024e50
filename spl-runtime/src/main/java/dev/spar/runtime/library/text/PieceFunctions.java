package dev.spar.runtime.library.text;

import dev.spar.core.data.Seq;
import dev.spar.core.function.Conversion;
import dev.spar.core.function.Example;
import dev.spar.core.function.Misuse;
import dev.spar.core.function.SplFunction;
import dev.spar.core.function.Written;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picking characters by position. */
public final class PieceFunctions {
  private PieceFunctions() {}

  /** A position, a sequence of them, or a range {@code first:last} whose ends may be left out. */
  public record Piece(@Nullable Object first, @Nullable Integer last, Written written) {}

  @SplFunction(
      form = "s.sbs(first:last, ...)",
      doc =
          "The characters at positions, sequences of positions and ranges, joined. A negative position counts from the end, and one beyond the string adds nothing.")
  @Example(spl = "\"abcdef\".sbs(6,1:2,-2:)", gives = "\"fabef\"")
  public static String sbs(String text, List<Piece> pieces) {
    StringBuilder picked = new StringBuilder();
    for (Piece piece : pieces) {
      if (piece.written().parts() > 1) {
        append(
            picked,
            text,
            piece.first() == null ? 1 : piece.first(),
            piece.last() == null ? -1 : piece.last());
      } else if (piece.first() instanceof Seq positions) {
        positions.forEach(position -> append(picked, text, position, position));
      } else {
        append(picked, text, piece.first(), piece.first());
      }
    }
    return picked.toString();
  }

  private static void append(
      StringBuilder picked, String text, @Nullable Object first, @Nullable Object last) {
    int from = Math.max(0, index(text, first));
    int to = Math.min(text.length(), index(text, last) + 1);
    if (from < to) {
      picked.append(text, from, to);
    }
  }

  private static int index(String text, @Nullable Object position) {
    int at = position instanceof Number number ? Conversion.toInt(number.longValue()) : 0;
    if (at == 0) {
      throw Misuse.wrongValue("sbs", "a position other than 0", position);
    }
    return at > 0 ? at - 1 : text.length() + at;
  }
}
