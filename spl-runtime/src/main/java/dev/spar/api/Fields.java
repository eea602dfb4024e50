package dev.spar.api;

import dev.spar.core.data.Rec;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A record, as a read-only view in field order. Records can form cycles, so walk them with care.
 */
public final class Fields extends AbstractMap<String, @Nullable Object> {
  final Rec record;
  final Viewer viewer;

  Fields(Rec record, Viewer viewer) {
    this.record = record;
    this.viewer = viewer;
  }

  /** The names in order; a name may occur twice. */
  public List<String> names() {
    return record.shape().names();
  }

  /** The value of a field by its position, from 0. */
  public @Nullable Object at(int field) {
    return viewer.view(record.get(field));
  }

  /** Whether both are views of the very same record. */
  public boolean isSameRecord(Fields other) {
    return record.equals(other.record);
  }

  @Override
  public int size() {
    return record.shape().size();
  }

  @Override
  public @Nullable Object get(Object name) {
    int field = name instanceof String text ? record.shape().indexOf(text) : -1;
    return field < 0 ? null : at(field);
  }

  @Override
  public Collection<@Nullable Object> values() {
    return new AbstractList<@Nullable Object>() {
      @Override
      public @Nullable Object get(int field) {
        return at(field);
      }

      @Override
      public int size() {
        return Fields.this.size();
      }
    };
  }

  @Override
  public Set<Map.Entry<String, @Nullable Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Map.Entry<String, @Nullable Object>> iterator() {
        return IntStream.range(0, size()).mapToObj(Fields.this::entry).iterator();
      }

      @Override
      public int size() {
        return Fields.this.size();
      }
    };
  }

  private Map.Entry<String, @Nullable Object> entry(int field) {
    return new SimpleImmutableEntry<String, @Nullable Object>(
        record.shape().name(field), at(field));
  }
}
