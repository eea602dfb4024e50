package dev.spar.server.session;

import java.util.LinkedHashSet;
import java.util.Set;

/** The latest things that were seen, up to a number. Many threads may share it. */
public final class Recent<T> {
  private final Set<T> seen = new LinkedHashSet<>();
  private final int most;

  public Recent(int most) {
    this.most = most;
  }

  /** Whether it is new. */
  public synchronized boolean add(T thing) {
    boolean isNew = seen.add(thing);
    if (seen.size() > most) {
      seen.remove(seen.iterator().next());
    }
    return isNew;
  }

  synchronized boolean contains(T thing) {
    return seen.contains(thing);
  }
}
