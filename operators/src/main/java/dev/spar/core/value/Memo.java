package dev.spar.core.value;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Keeps what was compiled from patterns, for all threads. It starts afresh when it is full. */
public final class Memo<K, V> {
  private static final int CAPACITY = 1024;

  private final Map<K, V> compiled = new ConcurrentHashMap<>();
  private final Function<K, V> compiler;

  public Memo(Function<K, V> compiler) {
    this.compiler = compiler;
  }

  public V get(K pattern) {
    V known = compiled.get(pattern);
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
