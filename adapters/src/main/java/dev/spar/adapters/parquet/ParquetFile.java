package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.SplException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A file and its table. The planner asks often, so the footer is parsed only when it changes. */
final class ParquetFile {
  private final DataFile file;
  private byte[] footer = {};
  private transient @Nullable ParquetTable table;

  ParquetFile(DataFile file) {
    this.file = file;
  }

  DataFile data() {
    return file;
  }

  /** The table of the version that is open. */
  synchronized ParquetTable table(FileBytes open) {
    byte[] current = ParquetTable.footerOf(open);
    if (table == null || !Arrays.equals(current, footer)) {
      table = ParquetTable.parse(current, open);
      footer = current;
    }
    return table;
  }

  /** For planning. A footer that had to be fetched is not fetched again. */
  synchronized ParquetTable table() {
    if (table != null && !file.isLocal()) {
      return table;
    }
    try (FileBytes open = FileBytes.open(file)) {
      return table(open);
    }
  }

  /** The last footer will do, since no result depends on an estimate. */
  long estimatedRows() {
    ParquetTable known = lastTable();
    return known == null ? 0 : known.rows();
  }

  synchronized @Nullable ParquetTable lastTable() {
    return table != null ? table : tableAtHand();
  }

  /**
   * For estimates: null if it would have to be copied, or cannot be read, which a scan will say.
   */
  @Nullable ParquetTable tableAtHand() {
    try {
      return file.isRemote() || file.estimatedBytes() > 0 ? table() : null;
    } catch (SplException unreadable) {
      return null;
    }
  }
}
