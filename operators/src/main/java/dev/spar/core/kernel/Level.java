package dev.spar.core.kernel;

import org.jspecify.annotations.Nullable;

/**
 * A loop in a kernel: its own, or one over a group that has been spelled out inside it.
 *
 * @param place where the member stands, unless it has come through a filter or mapping
 * @param result the records that {@code new} or {@code derive} is making in step with it
 * @param entry code that runs each time the loop starts; null for the kernel's own
 */
record Level(
    Val member,
    @Nullable Place place,
    @Nullable Level result,
    @Nullable Level outer,
    @Nullable StringBuilder entry) {
  Level(Val member, @Nullable Place place, @Nullable Level result) {
    this(member, place, result, null, null);
  }

  /**
   * The loop runs over a column from {@code first} up to {@code end}; {@code #} is {@code
   * position}.
   */
  record Place(Input members, String index, String first, String end, String position) {}

  Place requirePlace() {
    if (place == null) {
      throw new Unsupported("needs positions in a selection that is never made");
    }
    return place;
  }

  /** As if it were inside no other. */
  Level alone() {
    return new Level(member, place, result);
  }

  /** The kernel's own loop. */
  Level outermost() {
    return outer == null ? this : outer.outermost();
  }
}
