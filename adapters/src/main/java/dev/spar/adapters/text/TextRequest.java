package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a script asks of a text file.
 *
 * @param fields those to read, in this order; all if there are none
 * @param dropsEmptyRows whether rows below a header that have no value at all are left out. In a
 *     table of one column such a row is how null is written, and stays
 */
public record TextRequest(
    DataFile file,
    TextOptions options,
    List<TextField> fields,
    @Nullable String separator,
    boolean dropsEmptyRows) {
  private static final int TYPICAL_ROW_BYTES = 40;
  private static final int TYPICAL_COMPRESSION = 4;

  public TextRequest(
      DataFile file, TextOptions options, List<TextField> fields, @Nullable String separator) {
    this(file, options, fields, separator, false);
  }

  TextLayout layoutOf(TextBytes text) {
    return new LayoutFinder(text, this).find();
  }

  /** The columns that are asked for; none if the file is empty. */
  List<TextColumn> columnsIn(TextLayout layout) {
    return layout.names().isEmpty()
        ? List.of()
        : TextColumn.resolve(fields, layout.names(), options);
  }

  long estimatedRows(long storedBytes) {
    long bytes = storedBytes * (file.isCompressed() ? TYPICAL_COMPRESSION : 1);
    return (bytes + TYPICAL_ROW_BYTES - 1) / TYPICAL_ROW_BYTES;
  }
}
