package dev.spar.adapters.binary;

import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.loop.FieldName;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the fields that a script or the planner names into positions in a file. */
public final class FieldChoice {
  private FieldChoice() {}

  /** All the stored fields if none is listed. */
  public static int[] positions(List<FieldName> listed, Shape stored) {
    return listed.isEmpty()
        ? Ints.range(0, stored.size())
        : listed.stream().mapToInt(field -> field.requireIn(stored)).toArray();
  }

  public static List<String> names(int[] positions, Shape stored) {
    return Arrays.stream(positions).mapToObj(stored::name).toList();
  }

  /** For plans. */
  public static String describe(List<FieldName> listed, @Nullable List<String> kept) {
    return kept != null ? " " + kept : listed.isEmpty() ? "" : " " + listed;
  }

  /** The listed fields that are also among {@code kept}, unless that is null. */
  public static int[] positions(List<FieldName> listed, @Nullable List<String> kept, Shape stored) {
    return Arrays.stream(positions(listed, stored))
        .filter(field -> kept == null || kept.contains(stored.name(field)))
        .toArray();
  }
}
