package dev.spar.core.group;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.Strings;
import dev.spar.core.data.Type;
import dev.spar.core.job.Job;
import dev.spar.core.tuning.Thresholds;
import java.util.Arrays;

/** Copies strings that lie all over their pool into one where they can be read in order. */
final class PackedTexts {

  private PackedTexts() {}

  /** The same values; the very column unless it is coded strings, which then must fit one pool. */
  static Column of(Column values, Job job) {
    if (!(values instanceof CodedColumn texts && texts.pool() instanceof Strings pool)) {
      return values;
    }
    int count = texts.size();
    int blocks = (count - 1) / Thresholds.PACKED_TEXT_BLOCK + 1;
    int[] starts = new int[count];
    int[] offsets = new int[count + 1];
    job.inParallel(
        blocks,
        block -> {
          for (int i = block * Thresholds.PACKED_TEXT_BLOCK,
                  to = i + Math.min(Thresholds.PACKED_TEXT_BLOCK, count - i);
              i < to;
              i++) {
            int code = texts.code(i);
            starts[i] = code < 0 ? 0 : pool.start(code);
            offsets[i + 1] = code < 0 ? 0 : pool.end(code) - starts[i];
          }
        });
    for (int i = 0; i < count; i++) {
      if (offsets[i + 1] > Integer.MAX_VALUE - 16 - offsets[i]) {
        return values;
      }
      offsets[i + 1] += offsets[i];
    }
    byte[] bytes = new byte[offsets[count]];
    job.inParallel(
        blocks,
        block -> {
          for (int i = block * Thresholds.PACKED_TEXT_BLOCK,
                  to = i + Math.min(Thresholds.PACKED_TEXT_BLOCK, count - i);
              i < to;
              i++) {
            System.arraycopy(
                pool.bytes(), starts[i], bytes, offsets[i], offsets[i + 1] - offsets[i]);
          }
        });
    Column packed = CodedColumn.allOf(new Strings(bytes, offsets, count, false));
    if (!values.mayHold(Type.NULL)) {
      return packed;
    }
    Arrays.setAll(starts, i -> values.isNull(i) ? -1 : i);
    return packed.gather(starts);
  }
}
