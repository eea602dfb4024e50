package dev.spar.core.exec;

import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import org.jspecify.annotations.Nullable;

/**
 * A run of a stream: the members of a sequence from {@code from} up to {@code to}. Members outside
 * that range are the run's neighbours, for {@code F[-1]}. A batch is its own, finished, task.
 *
 * @param before how many members of the stream precede the sequence's first, for {@code #}
 * @param whole whether the sequence is the entire stream
 */
public record Batch(Seq members, int from, int to, long before, boolean whole) implements Task {
  /** A piece of a stream. */
  public static Batch of(Seq members) {
    return new Batch(members, 0, members.size(), 0, false);
  }

  public static @Nullable Batch ofNullable(@Nullable Seq members) {
    return members == null ? null : of(members);
  }

  /** A whole stream at once. */
  public static Batch whole(Seq members) {
    return new Batch(members, 0, members.size(), 0, true);
  }

  public int size() {
    return to - from;
  }

  /** A snapshot of the members in the range. */
  public Column column() {
    return members.column().slice(from, to);
  }

  /** Another range of the same sequence. */
  public Batch range(int newFrom, int newTo) {
    return new Batch(members, newFrom, newTo, before, whole);
  }

  @Override
  public Batch compute() {
    return this;
  }
}
