package dev.spar.core.search;

import dev.spar.core.data.Column;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The indexes and remembered results that repeated calls keep on one sequence. They go with the
 * sequence, or sooner if memory is short, so they never make a script fail.
 */
public final class TableCache {
  private static final int MOST_INDEXES = 32;
  private static final int MOST_MEMOS = 128;

  private final Map<Object, SoftReference<Object>> indexes = new ConcurrentHashMap<>(2);
  private final Map<Object, SoftReference<Object>> memos = new ConcurrentHashMap<>(2);
  private boolean searched;
  private volatile @Nullable CommonShape common;

  private record CommonShape(@Nullable Shape shape, DataVersion version) {}

  /** Notes a search, and tells whether there has been one before. */
  public boolean wasSearched() {
    boolean before = searched;
    searched = true;
    return before;
  }

  /** The index under a key, which is made if there is none or it no longer serves. */
  <T> T index(Object key, Class<T> type, Predicate<T> serves, Supplier<T> maker) {
    return find(indexes, MOST_INDEXES, key, type, serves, maker);
  }

  /** Likewise for remembered results. */
  public <T> T memo(Object key, Class<T> type, Predicate<T> serves, Supplier<T> maker) {
    return find(memos, MOST_MEMOS, key, type, serves, maker);
  }

  private static <T> T find(
      Map<Object, SoftReference<Object>> kept,
      int most,
      Object key,
      Class<T> type,
      Predicate<T> serves,
      Supplier<T> maker) {
    while (true) {
      SoftReference<Object> reference = kept.get(key);
      T known = reference == null ? null : type.cast(reference.get());
      if (known != null && serves.test(known)) {
        return known;
      }
      T fresh = maker.get();
      if (reference == null && kept.size() >= most) {
        kept.clear();
      }
      SoftReference<Object> made = new SoftReference<>(fresh);
      if (reference == null
          ? kept.putIfAbsent(key, made) == null
          : kept.replace(key, reference, made)) {
        return fresh;
      }
    }
  }

  /**
   * The fields that every member lends to a loop expression; null if the members differ in them.
   */
  static @Nullable Shape shapeOf(Seq members) {
    Column column = members.column();
    Lists groups = Lists.behind(column);
    Store store = (groups == null ? column : groups.items()).store();
    if (store != null) {
      return store.shape();
    } else if (DataVersion.isScalar(column)) {
      return Shape.of();
    }
    TableCache cache = Lookups.cache(members);
    CommonShape known = cache.common;
    if (known == null || !known.version.isCurrent()) {
      DataVersion version = new DataVersion(Set.of());
      version.add(members, false);
      known = new CommonShape(sharedShape(column), version);
      cache.common = known;
    }
    return known.shape;
  }

  private static @Nullable Shape sharedShape(Column members) {
    Shape shape = null;
    for (int i = 0; i < members.size(); i++) {
      if (!(members.get(i) instanceof Rec record)
          || (shape != null && shape != record.shape() && !shape.hasSameNames(record.shape()))) {
        return null;
      }
      shape = record.shape();
    }
    return shape;
  }
}
