package dev.spar.adapters.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source that can tell how it finds its table. */
public interface Reported {
  /**
   * One thing that was found or skipped.
   *
   * @param row the line or row, counted from 1; null if it is about the whole file
   */
  record Remark(@Nullable Long row, String what, String text) {}

  /** It reads the whole file. */
  List<Remark> remarks();
}
