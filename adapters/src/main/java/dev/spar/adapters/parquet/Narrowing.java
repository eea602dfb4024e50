package dev.spar.adapters.parquet;

import dev.spar.core.source.KeyRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Which rows of a table a scan needs.
 *
 * @param ranges rows may be left out unless, for each list, they lie in one of its ranges, which
 *     are all of one field
 * @param segment which of {@code segments} equal runs of rows, from 1
 */
public record Narrowing(List<List<KeyRange>> ranges, int segment, int segments) {
  public static final Narrowing NONE = new Narrowing(List.of(), 1, 1);

  public Narrowing within(List<KeyRange> alternatives) {
    List<List<KeyRange>> more = new ArrayList<>(ranges);
    more.add(alternatives);
    return new Narrowing(more, segment, segments);
  }

  /** For plans. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    if (segments > 1) {
      text.append(", segment ").append(segment).append(" of ").append(segments);
    }
    for (List<KeyRange> alternatives : ranges) {
      text.append(", skipping by ").append(alternatives.get(0).field());
    }
    return text.toString();
  }
}
