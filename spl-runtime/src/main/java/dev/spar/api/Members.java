package dev.spar.api;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A sequence or table, as a read-only view. */
public final class Members extends AbstractList<@Nullable Object> implements RandomAccess {
  final Seq members;
  final Viewer viewer;

  Members(Seq members, Viewer viewer) {
    this.members = members.snapshot();
    this.viewer = viewer;
  }

  /** Whether both are views of the very same sequence. */
  public boolean isSameSequence(Members other) {
    return members.live() == other.members.live();
  }

  public boolean isTable() {
    return members.isTable();
  }

  /**
   * The field names of a table, even an empty one, or of its first record; none for other values.
   */
  public List<String> fields() {
    Shape shape = members.shape();
    return shape == null ? List.of() : shape.names();
  }

  @Override
  public @Nullable Object get(int index) {
    return viewer.view(members.get(Objects.checkIndex(index, size())));
  }

  @Override
  public int size() {
    return members.size();
  }
}
