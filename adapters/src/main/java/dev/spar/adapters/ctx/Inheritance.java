package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Shape;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gives the rows of an attached table fields of the tables above it. */
final class Inheritance {
  private Inheritance() {}

  /** What to read from the last table of a line: its key, and those of the fields that it has. */
  static Shape ownFields(List<Table> line, List<String> wanted) {
    Table own = line.get(line.size() - 1);
    Set<String> names = new LinkedHashSet<>(own.keyNames());
    wanted.stream().filter(own.shape().names()::contains).forEach(names::add);
    return Shape.of(List.copyOf(names));
  }

  /**
   * The wanted fields, in order; each that was not read comes from the nearest table that has it.
   */
  static ColumnarRows complete(
      ColumnarRows own, Shape read, List<String> wanted, List<Table> line, FileBytes file) {
    ColumnarRows rows = own;
    List<String> names = new ArrayList<>(read.names());
    for (int level = line.size() - 2; level >= 0; level--) {
      Table above = line.get(level);
      List<String> fields = new ArrayList<>(above.shape().names());
      fields.removeIf(name -> names.contains(name) || !wanted.contains(name));
      if (!fields.isEmpty()) {
        ColumnarRows keys = own.pick(Ints.range(0, above.keys()));
        rows = rows.beside(new KeyLookup(file, above, keys, fields).forEachKey());
        names.addAll(fields);
      }
    }
    return rows.pick(wanted.stream().mapToInt(Shape.of(names)::require).toArray());
  }
}
