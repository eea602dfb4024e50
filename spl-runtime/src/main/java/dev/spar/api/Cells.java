package dev.spar.api;

import dev.spar.adapters.text.JsonWriter;
import dev.spar.core.data.Column;
import dev.spar.core.data.DecimalColumn;
import dev.spar.core.data.Decimals;
import dev.spar.core.data.Instants;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Temporals;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.data.ZoneClock;
import dev.spar.core.job.Job;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of a {@link Tabulation}, from which numbers and dates can be read without boxing. */
public final class Cells {
  /** Those up to {@link #INSTANT} have a {@linkplain #word word}. */
  public enum Kind {
    NULL,
    BOOL,
    INT,
    LONG,
    FLOAT,
    DATE,
    TIME,
    DATETIME,
    INSTANT,
    DECIMAL,
    STRING,
    BLOB,
    SEQUENCE,
    RECORD,
    OTHER
  }

  private static final Kind[] BY_TYPE =
      Arrays.stream(Type.values()).map(type -> Kind.valueOf(type.name())).toArray(Kind[]::new);

  private final Column column;
  private final Job job;
  private @Nullable ZoneClock clock;

  /** The kind of every value, where that is known without looking. */
  private final @Nullable Kind uniform;

  Cells(Column column, Job job) {
    this.column = column;
    this.job = job;
    int types = column.types();
    uniform = Integer.bitCount(types) == 1 ? BY_TYPE[Integer.numberOfTrailingZeros(types)] : null;
  }

  public Kind kind(int row) {
    if (uniform != null) {
      return uniform;
    } else if (column instanceof LogicalColumn && column.type() != Type.OTHER) {
      return column.isNull(row) ? Kind.NULL : BY_TYPE[column.type().ordinal()];
    }
    return BY_TYPE[
        (column instanceof WordColumn words ? words.typeAt(row) : Type.of(column.get(row)))
            .ordinal()];
  }

  /** The kind that all the values have, if that is known without looking at them. */
  public @Nullable Kind uniformKind() {
    return uniform;
  }

  /**
   * The kinds of the values that are not null, in the order in which they first occur; without
   * values, the kind that the column was made for.
   */
  public List<Kind> kinds() {
    if (column.type() == Type.NULL || uniform != null) {
      Type declared = column.declaredType();
      return declared == Type.NULL ? List.of() : List.of(BY_TYPE[declared.ordinal()]);
    }
    List<Kind> found = new ArrayList<>(1);
    int unseen = column.types() & ~Type.NULL.bit();
    for (int row = 0; row < column.size() && unseen != 0; row++) {
      Kind kind = kind(row);
      if ((unseen & (1 << kind.ordinal())) != 0) {
        unseen &= ~(1 << kind.ordinal());
        found.add(kind);
      }
    }
    return found;
  }

  /**
   * An integer, 0 or 1, a float's bits, or microseconds since 1970: UTC for an instant, or else on
   * the wall clock. For a decimal that has a {@link #scale}, its digits.
   */
  public long word(int row) {
    if (column instanceof WordColumn words) {
      return words.words()[row];
    }
    if (column instanceof LogicalColumn logical) {
      long word = logical.physical().words()[row];
      return column instanceof DecimalColumn decimals
              && decimals.ownScales() != null
              && !column.isNull(row)
          ? word / Decimals.power(decimals.scale() - Math.max(0, decimals.ownScale(row)))
          : word;
    }
    Object value = column.get(row);
    return value instanceof ZonedDateTime instant
        ? Instants.micros(instant)
        : Type.of(value).word(value);
  }

  /** The places of a decimal whose digits are its {@link #word}; -1 if it has no word. */
  public int scale(int row) {
    return column instanceof DecimalColumn decimals ? decimals.ownScale(row) : -1;
  }

  /** The seconds by which the job's zone is ahead of UTC at an instant. */
  public int offset(int row) {
    if (clock == null) {
      clock = ZoneClock.of(job.zone());
    }
    long instant = word(row);
    return (int) ((clock.wallClock(instant) - instant) / Temporals.SECOND);
  }

  /** The {@linkplain #word words} of the first rows, which must all have one. */
  public long[] words(int rows) {
    if (column instanceof WordColumn typed) {
      return Arrays.copyOf(typed.words(), rows);
    }
    long[] words = new long[rows];
    Arrays.setAll(words, this::word);
    return words;
  }

  public @Nullable Object get(int row) {
    return JavaValues.view(column.get(row));
  }

  /** The value as JSON. One that has no end, or is larger than the job may hold, fails. */
  public String json(int row) {
    StringWriter text = new StringWriter();
    Writer bounded =
        new FilterWriter(text) {
          @Override
          public void write(char[] piece, int from, int length) throws IOException {
            job.checkCancelled();
            job.memory().requireRoomFor(2L * text.getBuffer().length());
            super.write(piece, from, length);
          }
        };
    try (JsonWriter json = new JsonWriter(bounded)) {
      json.write(column.get(row));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw SparException.of(e);
    }
    return text.toString();
  }
}
