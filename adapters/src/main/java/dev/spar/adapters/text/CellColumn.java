package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.table.SpelledDate;
import dev.spar.adapters.text.TypeEvidence.Kind;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Ints;
import dev.spar.core.data.ScalarsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.NullWords;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Applies the rules for a column of text to the text cells of a column of a sheet. Every {@link
 * Part} is {@linkplain #survey surveyed} before any is {@linkplain #read read}.
 */
public final class CellColumn {
  private final String name;
  private final TextDialect dialect;
  private final NullWords nullWords;
  private final Supplier<ZoneId> zone;
  private TypeEvidence ofTexts = TypeEvidence.NONE;
  private TypeEvidence ofValues = TypeEvidence.NONE;

  public CellColumn(String name, DataFile file) {
    this.name = name;
    dialect = TextDialect.ofCells(file.rules());
    nullWords = NullWords.of(file.job().settings());
    zone = file.job()::zone;
  }

  /** The cells of some rows. */
  public static final class Part {
    /** The cells that keep the value they have, with null for each of the others. */
    public final ScalarsBuilder values = new ScalarsBuilder();

    private final Ints rows = new Ints();
    private final Ints spans = new Ints();
    private byte[] bytes = new byte[Window.PADDING];
    private int length;
    private @Nullable Column built;

    /** Adds a text cell, trimmed and not empty. */
    public void addText(byte[] utf8) {
      if (bytes.length - length < utf8.length + Window.PADDING) {
        bytes = Arrays.copyOf(bytes, 2 * bytes.length + utf8.length);
      }
      System.arraycopy(utf8, 0, bytes, length, utf8.length);
      rows.add(values.size());
      values.addNull();
      spans.add(length);
      length += utf8.length;
      spans.add(length);
    }

    /** Roughly what it takes in memory. */
    public long bytes() {
      return bytes.length + 12L * rows.size() + 9L * values.size();
    }

    /** The cells that keep their values. No more may then be added. */
    public Column built() {
      if (built == null) {
        built = values.build();
      }
      return built;
    }

    private FieldRanges texts() {
      return new FieldRanges(bytes, 0, spans.toArray(), 0, 2, rows.size());
    }
  }

  public void survey(Part part) {
    int types = part.built().types();
    for (Type type : Type.values()) {
      if ((types & type.bit()) != 0 && type != Type.NULL && type != Type.STRING) {
        ofValues =
            ofValues.and(
                type.isTemporal() && type != Type.TIME
                    ? TypeEvidence.ofDate(SpelledDate.ALL_WAYS, true)
                    : TypeEvidence.of(type.isNumber() ? Type.INT : type));
      }
    }
    if (!ofTexts.hasText()) {
      TextColumnReader reader =
          new InferringReader(part.texts(), dialect, nullWords, zone, ofTexts, true);
      reader.survey();
      ofTexts = reader.evidence;
    }
  }

  /**
   * @param place names the sheet in an error
   */
  public Column read(Part part, String place) {
    if (part.rows.size() == 0) {
      return part.built();
    }
    TypeEvidence all = ofTexts.and(ofValues);
    Kind kind = all.kind();
    boolean isTyped =
        kind == Kind.DATES
            || kind == Kind.MOMENTS
            || kind == Kind.FLAGS
            || (kind == Kind.NUMBERS && !ofTexts.hasOnlyIntegers());
    if (all.isAmbiguous() && kind == Kind.DATES) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              place
                  + ": the dates of "
                  + name
                  + " are ambiguous, for either the day or the month may come first")
          .hint(
              "Read the text as it is with xlsimport@t, and convert it, as in date("
                  + name
                  + ",\"M/d/yyyy\").");
    }
    TextColumnReader reader =
        isTyped
            ? new InferringReader(part.texts(), dialect, nullWords, zone, all, true)
            : new LineReader(part.texts(), dialect);
    Column texts = reader.read();
    ParseFault flaw = reader.flaw;
    if (flaw != null) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              place
                  + ", column "
                  + name
                  + ": "
                  + Objects.requireNonNullElse(flaw.reason(), "a cell is not text"))
          .hint(flaw.hint());
    }
    int size = part.built().size();
    if (texts.size() == size) {
      return texts;
    }
    ColumnBuilder merged = new ColumnBuilder(size);
    for (int row = 0, text = 0; row < size; row++) {
      if (text < part.rows.size() && part.rows.get(text) == row) {
        merged.addFrom(texts, text++);
      } else {
        merged.addFrom(part.built(), row);
      }
    }
    return merged.build();
  }
}
