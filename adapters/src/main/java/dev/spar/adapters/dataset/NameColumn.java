package dev.spar.adapters.dataset;

import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column that comes from the files' names, and so has one value for each file.
 *
 * @param type that of all its values but the nulls
 */
record NameColumn(@Nullable Object[] values, Type type) {
  /**
   * The values of one key's folders. They stay text unless all are numbers, or dates, or the like.
   *
   * @param declared the type that the script gave the column, if any
   */
  static NameColumn ofFolders(String key, @Nullable String[] texts, @Nullable Type declared) {
    @Nullable Object[] values = new Object[texts.length];
    Type type = Type.NULL;
    for (int file = 0; file < texts.length; file++) {
      String text = texts[file];
      if (text != null) {
        values[file] = declared == Type.STRING ? text : valueOf(text, declared);
        type = TypeUnion.of(type, Type.of(values[file]));
        if (declared != null && TypeUnion.of(Type.of(values[file]), declared) != declared) {
          throw new SplException(
              ErrorCode.BAD_DATA,
              "the folder %s=%s does not hold %s".formatted(key, text, declared.description()));
        }
      }
    }
    type = declared != null ? declared : type;
    for (int file = 0; file < texts.length; file++) {
      values[file] = type == Type.STRING ? texts[file] : TypeUnion.convert(values[file], type);
    }
    return new NameColumn(values, type);
  }

  /** Unless a number is asked for, a value must print as it is spelled: 007 and 1.10 are codes. */
  private static Object valueOf(String text, @Nullable Type declared) {
    boolean wantsNumber = declared != null && declared.isNumber();
    Object value =
        wantsNumber
            ? Typing.fileNumber(text.replaceFirst("^0+(?=\\d)", ""))
            : Typing.fileValue(text, NullWords.NONE);
    if (value == null || !Type.of(value).isScalar()) {
      return text;
    } else if (declared == Type.DECIMAL && value instanceof Number number) {
      return Values.decimal(number);
    }
    return wantsNumber || Texts.inFile(value).equals(text) ? value : text;
  }

  FieldStatistics statistics() {
    List<Object> present = Arrays.stream(values).filter(Objects::nonNull).toList();
    return !type.isScalar() || present.isEmpty()
        ? FieldStatistics.UNKNOWN
        : new FieldStatistics(
            TypeUnion.isCertain(type) ? type : Type.OTHER,
            Set.copyOf(present).size(),
            Collections.min(present, Values::compare),
            Collections.max(present, Values::compare),
            1 - (double) present.size() / values.length);
  }

  /** A bound that cannot be compared rules nothing out: the filter decides what it means. */
  boolean mayBeIn(int file, KeyRange range) {
    Object value = values[file];
    try {
      return (range.low() == null || Values.compare(value, range.low()) >= 0)
          && (range.high() == null || Values.compare(value, range.high()) <= 0);
    } catch (SplException incomparable) {
      return true;
    }
  }
}
