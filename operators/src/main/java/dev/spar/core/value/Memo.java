package dev.spar.core.value;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps what was compiled from patterns, for all threads. It starts afresh when it is full. */
public final class Memo<K, V> {
  private static final int CAPACITY = 1024;

  private final Map<K, V> compiled = new ConcurrentHashMap<>();
  private final Function<K, V> compiler;

  private record Recent<K, V>(K pattern, V value) {}

  /**
   * Spares a loop with one pattern the map. It changes seldom, so that threads do not fight over
   * it.
   */
  private @Nullable Recent<K, V> recent;

  public Memo(Function<K, V> compiler) {
    this.compiler = compiler;
  }

  public V get(K pattern) {
    Recent<K, V> last = recent;
    if (last != null && last.pattern == pattern) {
      return last.value;
    }
    V known = compiled.get(pattern);
    if (known != null && ThreadLocalRandom.current().nextInt(1024) == 0) {
      recent = new Recent<>(pattern, known);
    }
    return known != null ? known : compile(pattern);
  }

  private V compile(K pattern) {
    if (compiled.size() >= CAPACITY) {
      compiled.clear();
    }
    V fresh = compiler.apply(pattern);
    compiled.put(pattern, fresh);
    return fresh;
  }
}
