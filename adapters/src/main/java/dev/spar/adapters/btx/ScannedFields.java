package dev.spar.adapters.btx;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import dev.spar.core.loop.FieldName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The fields that a scan gives, and where each lies in the file; -1 for one that is all null. */
final class ScannedFields {
  private final Shape shape;
  private final int[] positions;

  private ScannedFields(List<String> names, int[] positions) {
    this.shape = Shape.of(names);
    this.positions = positions;
  }

  /** Those listed, or all if none is. A file that was written from nothing has none. */
  static ScannedFields listed(List<FieldName> listed, boolean allowsMissing, Shape stored) {
    if (listed.isEmpty() || stored.size() == 0) {
      return new ScannedFields(stored.names(), Ints.range(0, stored.size()));
    }
    int[] positions = new int[listed.size()];
    List<String> names = new ArrayList<>();
    for (FieldName field : listed) {
      int position = allowsMissing ? field.indexIn(stored) : field.requireIn(stored);
      positions[names.size()] = position;
      names.add(position < 0 ? field.name() : stored.name(position));
    }
    return new ScannedFields(names, positions);
  }

  ScannedFields only(Predicate<String> wanted) {
    int[] kept = IntStream.range(0, shape.size()).filter(i -> wanted.test(shape.name(i))).toArray();
    return new ScannedFields(
        FieldChoice.names(kept, shape), Arrays.stream(kept).map(i -> positions[i]).toArray());
  }

  ScannedFields and(ScannedFields more) {
    return new ScannedFields(
        Stream.concat(shape.names().stream(), more.shape.names().stream()).toList(),
        IntStream.concat(Arrays.stream(positions), Arrays.stream(more.positions)).toArray());
  }

  Shape shape() {
    return shape;
  }

  int[] positions() {
    return positions;
  }
}
