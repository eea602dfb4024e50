package dev.spar.adapters.text;

import dev.spar.core.value.NullWords;
import java.time.ZoneOffset;

/** Reads whole lines as strings, empty ones too. */
final class LineReader extends TextColumnReader {
  LineReader(FieldRanges cells, TextDialect dialect) {
    super(cells, dialect, NullWords.NONE, () -> ZoneOffset.UTC, TypeEvidence.NONE);
  }

  @Override
  int readRun(int row) {
    return readStrings(row);
  }

  @Override
  public boolean isString(byte[] bytes, int start, int end) {
    return true;
  }

  @Override
  void readValue(int row, String bare, boolean literal) {
    put(row, bare);
  }
}
