package dev.spar.core.job;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Variables that several threads may reach: those of a job, or of the whole process. */
public final class SharedVariables {
  public static final SharedVariables GLOBAL = new SharedVariables();

  /** Holds one variable's value. */
  public static final class Box {
    public volatile @Nullable Object value;
  }

  private final Map<String, Box> boxes = new ConcurrentHashMap<>(2);
  private volatile int version;

  public @Nullable Box find(String name) {
    return boxes.get(name);
  }

  public synchronized void set(String name, @Nullable Object value) {
    Box known = boxes.get(name);
    Box box = known == null ? new Box() : known;
    box.value = value;
    if (known == null) {
      boxes.put(name, box);
      version++;
    }
  }

  public synchronized boolean remove(String name) {
    boolean existed = boxes.remove(name) != null;
    version++;
    return existed;
  }

  public Set<String> names() {
    return boxes.keySet();
  }

  /** Changes whenever a variable is made or removed, so that lookups can be cached. */
  public int version() {
    return version;
  }

  public boolean has(String name) {
    return find(name) != null;
  }
}
