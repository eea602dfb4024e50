package dev.spar.core.expr;

import dev.spar.core.value.Arithmetic;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** What one iterative function, such as {@code cum}, remembers from one member to the next. */
public final class RunningState {
  private @Nullable Object[] keys = {};
  private long count;
  private @Nullable Object value;
  private @Nullable Object previous;

  /** Starts afresh if this key differs from the previous member's. */
  public void seeKey(int position, int keyCount, @Nullable Object key) {
    if (keys.length != keyCount) {
      keys = new Object[keyCount];
    }
    if (!Values.equal(keys[position], key)) {
      keys[position] = key;
      count = 0;
      value = null;
    }
  }

  public boolean isFresh() {
    return count == 0;
  }

  public @Nullable Object value() {
    return value;
  }

  public @Nullable Object advance(@Nullable Object next) {
    count++;
    value = next;
    return next;
  }

  public @Nullable Object accumulate(@Nullable Object addend) {
    return advance(Arithmetic.add(value, addend));
  }

  public Object number() {
    return Values.narrow(++count);
  }

  public @Nullable Object rank(@Nullable Object key, boolean dense) {
    boolean tied = count > 0 && Values.equal(previous, key);
    previous = key;
    long last = value instanceof Number rank ? rank.longValue() : 0;
    return advance(tied ? value : Values.narrow(dense ? last + 1 : count + 1));
  }

  public RunningState copy() {
    RunningState copy = new RunningState();
    copy.keys = keys.clone();
    copy.count = count;
    copy.value = value;
    copy.previous = previous;
    return copy;
  }
}
