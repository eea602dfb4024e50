package dev.spar.adapters.text;

import dev.spar.adapters.text.DecimalMarks.Shown;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Escapes;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;

/** Spells a value as one field of a line, so that it reads back; or fails if the format cannot. */
record FieldText(TextStyle style, LineFormat format, Use use, NullWords nullWords) {
  /** What the lines are for. */
  enum Use {
    /** An export to a file, where a reference is written as the key that it was switched from. */
    FILE,
    /** An export to a string, where a reference is written whole. */
    STRING,
    /** A printed result: strict RFC 4180, which also quotes what an export would leave bare. */
    RESULT
  }

  /**
   * @param alone whether it is its line's only field
   */
  String of(Object given, boolean alone) {
    Object value =
        use == Use.FILE && given instanceof Rec record && record.shape().hasKey()
            ? record.key()
            : given;
    if (value == null) {
      return "";
    }
    String text = spelled(value);
    boolean isString = value instanceof String;
    if (use == Use.RESULT) {
      boolean hidden = isString && nullWords.wouldHide(text);
      return hidden || splitsRow(text) || text.contains("\"") ? doubled(text) : text;
    } else if (style.quotes() && (isString || splitsRow(text))) {
      return style.doubledQuotes() ? doubled(text) : Escapes.quote(text);
    } else if (format.csv()) {
      boolean nested = value instanceof Rec || value instanceof Seq;
      return nested || needsQuotes(text, alone) ? doubled(text) : text;
    } else if (isBareLine(alone) || (use == Use.STRING && !isString)) {
      return text;
    } else if (splitsRow(text)) {
      throw unquotable(text, "holds the separator or a line end, and would split its row");
    } else if (use == Use.FILE && !text.isEmpty() && nullWords.wouldHide(text)) {
      throw unquotable(
          text, nullWords.contains(text) ? "would read back as null" : "would lose its spaces");
    }
    return text;
  }

  /** No title is taken for null. */
  FieldText forTitles() {
    return new FieldText(style, format, use, NullWords.NONE);
  }

  /**
   * Whether a field is a line of plain text rather than part of a table, and is written as it is.
   */
  boolean isBareLine(boolean alone) {
    return alone && !format.csv() && !style.titles();
  }

  /** Whether numbers and dates in their usual spelling need no further look. */
  boolean takesAnyWord() {
    return format.marks() != Shown.COMMAS
        && format.marks() != Shown.NOTHING
        && "0123456789.-: ".indexOf(format.separator().charAt(0)) < 0
        && !nullWords.hasNumeric();
  }

  private String spelled(Object value) {
    if (use == Use.RESULT) {
      return Texts.exact(value);
    } else if (value instanceof Rec || value instanceof Seq) {
      return JsonWriter.text(value);
    }
    String text = Texts.inFile(value);
    if (value instanceof Number && format.marks() != null && format.marks() != Shown.POINTS) {
      // A fourth decimal shows that the mark is not one of thousands.
      text = CommaNumbers.mayBeGroupedByPoint(text) ? text + "0" : text;
      boolean plain = text.indexOf('E') < 0;
      return format.marks() == Shown.COMMAS && plain ? text.replace('.', ',') : text;
    }
    return text;
  }

  private boolean splitsRow(String text) {
    return text.contains(format.separator()) || text.contains("\n") || text.contains("\r");
  }

  /** At the top of a file, some text could also pass for a byte-order mark or name a separator. */
  private boolean needsQuotes(String text, boolean alone) {
    return splitsRow(text)
        || nullWords.wouldHide(text)
        || text.startsWith("\"")
        || text.startsWith("\uFEFF")
        || (alone && (text.contains(";") || text.contains("\t")));
  }

  private static SplException unquotable(String text, String problem) {
    return new SplException(ErrorCode.BAD_DATA, Values.describe(text) + " " + problem)
        .hint("Export with the option @q, which quotes strings, or as CSV.");
  }

  private String doubled(String text) {
    if (use == Use.FILE && format.lineEnd().startsWith("\r") && text.contains(format.lineEnd())) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              Values.describe(text) + " holds the file's own line end, which would read back as LF")
          .hint("Replace it with \"\\n\", or write a file whose lines end in LF.");
    }
    return '"' + text.replace("\"", "\"\"") + '"';
  }
}
