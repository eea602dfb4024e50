package dev.spar.core.job;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Variables that several threads may reach: those of a job, or of a {@link Namespace}. */
public final class SharedVariables {
  private static final AtomicLong VERSIONS = new AtomicLong();

  /** Holds one variable's value. */
  public static final class Box {
    public volatile @Nullable Object value;
  }

  private final Map<String, Box> boxes = new ConcurrentHashMap<>(2);
  private volatile long version;

  public @Nullable Box find(String name) {
    return boxes.get(name);
  }

  public synchronized void set(String name, @Nullable Object value) {
    Box known = boxes.get(name);
    Box box = known == null ? new Box() : known;
    box.value = value;
    if (known == null) {
      boxes.put(name, box);
      version = VERSIONS.incrementAndGet();
    }
  }

  public synchronized boolean remove(String name) {
    boolean existed = boxes.remove(name) != null;
    version = VERSIONS.incrementAndGet();
    return existed;
  }

  public Set<String> names() {
    return boxes.keySet();
  }

  /**
   * Changes whenever a variable is made or removed, so that lookups can be cached. No two sets of
   * variables have the same one, but for the 0 of those that never held any.
   */
  public long version() {
    return version;
  }

  public boolean has(String name) {
    return find(name) != null;
  }
}
