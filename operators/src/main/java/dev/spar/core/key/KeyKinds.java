package dev.spar.core.key;

import dev.spar.core.data.Column;

/**
 * Which key columns of a stream have held integers, and which strings, so that the order of {@link
 * Codes} does not depend on where batches end. Each mask has a bit for each of the first 64 keys.
 * Any thread may use it.
 */
public final class KeyKinds {
  private volatile long integers;
  private volatile long strings;

  public void note(Column[] keys) {
    long newIntegers = 0;
    long newStrings = 0;
    for (int key = 0; key < Math.min(keys.length, Long.SIZE); key++) {
      long bit = 1L << key;
      newIntegers |= (integers & bit) == 0 && Codes.holdsIntegers(keys[key]) ? bit : 0;
      newStrings |= (strings & bit) == 0 && Codes.holdsStrings(keys[key]) ? bit : 0;
    }
    if ((newIntegers | newStrings) != 0) {
      synchronized (this) {
        integers |= newIntegers;
        strings |= newStrings;
      }
    }
  }

  public long integers() {
    return integers;
  }

  public long strings() {
    return strings;
  }

  /** The keys that are ordered as text. */
  public long mixed() {
    return integers & strings;
  }

  /** What to sort some of the stream's rows by, as far as is known. */
  public Column[] sortable(Column[] keys) {
    return Codes.asText(keys, mixed());
  }
}
