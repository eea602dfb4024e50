package dev.spar.adapters.excel;

import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Pull;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workbook to read from. */
interface Book {
  List<String> sheetNames();

  /** The rows that a sheet stores, in ascending order and perhaps with gaps. */
  Pull<SheetRow> rows(int sheet);

  /** Those of a sheet. Asking costs nothing once its rows have been read to the end. */
  List<VerticalMerge> merges(int sheet);

  boolean isHidden(int sheet);

  /** The index of a sheet by its name or its number from 1, or of the first visible one; or -1. */
  default int find(@Nullable Object sheet) {
    List<String> names = sheetNames();
    if (sheet == null) {
      return IntStream.range(0, names.size())
          .filter(i -> !isHidden(i))
          .findFirst()
          .orElse(names.isEmpty() ? -1 : 0);
    } else if (sheet instanceof Number given) {
      long number = given.longValue();
      return number >= 1 && number <= names.size() ? (int) number - 1 : -1;
    } else if (sheet instanceof String name) {
      return IntStream.range(0, names.size())
          .filter(i -> names.get(i).equalsIgnoreCase(name))
          .findFirst()
          .orElse(-1);
    }
    throw SplException.typeMismatch(
        "a sheet is given by its name or number, not by " + Type.of(sheet).description());
  }

  default int require(@Nullable Object sheet) {
    int index = find(sheet);
    if (index < 0) {
      throw SplException.badArgument("there is no sheet " + Objects.requireNonNullElse(sheet, 1))
          .hint("The sheets are " + String.join(", ", sheetNames()) + ".");
    }
    return index;
  }
}
