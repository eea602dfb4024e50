package dev.spar.core.expr;

import dev.spar.core.arithmetic.Arithmetic;
import dev.spar.core.value.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one iterative function, such as {@code cum}, remembers from one member to the next. */
public final class RunningState {
  /** The numbers of its parts, by which a kernel takes them over and hands them back. */
  public static final int VALUE = 0;

  public static final int RANKED = 1;
  public static final int FIRST_KEY = 2;

  private @Nullable Object[] parts = new Object[FIRST_KEY + 1];
  private long count;

  public @Nullable Object get(int part) {
    return part < parts.length ? parts[part] : null;
  }

  public void set(int part, @Nullable Object value) {
    if (part >= parts.length) {
      parts = Arrays.copyOf(parts, part + 1);
    }
    parts[part] = value;
  }

  /** How many members it has seen since it last started afresh. */
  public long count() {
    return count;
  }

  public void setCount(long members) {
    count = members;
  }

  /** Starts afresh if this key differs from the previous member's. */
  void seeKey(int position, @Nullable Object key) {
    if (!Values.equal(get(FIRST_KEY + position), key)) {
      set(FIRST_KEY + position, key);
      count = 0;
      parts[VALUE] = null;
    }
  }

  @Nullable Object advance(@Nullable Object next) {
    count++;
    parts[VALUE] = next;
    return next;
  }

  @Nullable Object accumulate(@Nullable Object addend) {
    return advance(Arithmetic.add(parts[VALUE], addend));
  }

  @Nullable Object number() {
    return advance(Values.narrow(count + 1));
  }

  @Nullable Object rank(@Nullable Object key, boolean dense) {
    boolean tied = count > 0 && Values.equal(parts[RANKED], key);
    parts[RANKED] = key;
    long last = parts[VALUE] instanceof Number rank ? rank.longValue() : 0;
    return advance(tied ? parts[VALUE] : Values.narrow(dense ? last + 1 : count + 1));
  }

  RunningState copy() {
    RunningState copy = new RunningState();
    copy.parts = parts.clone();
    copy.count = count;
    return copy;
  }
}
