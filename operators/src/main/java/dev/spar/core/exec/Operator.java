package dev.spar.core.exec;

/**
 * A stream of members, cut into morsels. {@code next()} does only what must happen in order, such
 * as choosing a range of a file; the {@link Task} that it returns does the rest, on any thread.
 *
 * <p>A stream that stands for an empty sequence or table yields an empty batch, which carries a
 * table's structure. One that yields no batch at all stands for null.
 */
public interface Operator extends Pull<Task> {}
