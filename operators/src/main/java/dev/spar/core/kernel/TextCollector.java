package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ObjectColumn;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Utf8;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a kernel's column of Java strings and nulls: a dictionary, unless too many differ. */
public final class TextCollector {
  private final Job job;
  private final int[] codes;
  private final StringsBuilder pool = new StringsBuilder();

  /** By their hashes, strings that have been given codes. */
  private final @Nullable String[] recent;

  private final int[] recentCodes;
  private @Nullable Object @Nullable [] boxed;
  private int size;
  private int misses;
  private boolean hasNulls;

  public TextCollector(int count, Context loop) {
    job = loop.job();
    boolean few = count < Thresholds.CODED_OUTPUT_ROWS;
    codes = new int[few ? 0 : count];
    recent = new String[few ? 1 : Primitives.memoSize(count)];
    recentCodes = new int[recent.length];
    boxed = few ? new Object[count] : null;
  }

  public void add(@Nullable Object value) {
    String text = (String) value;
    int slot = text == null || boxed != null ? 0 : text.hashCode() & (recent.length - 1);
    if (text != null && boxed == null && text.equals(recent[slot])) {
      codes[size++] = recentCodes[slot];
    } else {
      addUnknown(text, slot);
    }
  }

  private void addUnknown(@Nullable String text, int slot) {
    job.checkCancelled(); // One batch of such values could fill the heap.
    if (boxed == null && text != null && misses++ > recent.length / 4 + size / 8) {
      boxed = Arrays.copyOf(build().toArray(), codes.length);
    }
    if (boxed != null) {
      boxed[size++] = text;
    } else if (text == null) {
      codes[size++] = -1;
      hasNulls = true;
    } else {
      Utf8 utf8 = Utf8.of(text);
      recent[slot] = text;
      recentCodes[slot] = pool.intern(utf8.bytes(), 0, utf8.length());
      codes[size++] = recentCodes[slot];
    }
  }

  public Column build() {
    if (boxed != null) {
      return codes.length == 0 ? Column.of(boxed) : new ObjectColumn(boxed, size);
    }
    return pool.size() == 0
        ? Column.nulls(size)
        : new CodedColumn(pool.build(), codes, size, hasNulls);
  }
}
