package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.source.RowTest;
import dev.spar.core.source.ScanFilter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run of rows whose pages have been found, but not yet read.
 *
 * @param pieces the entries of each stored column, by its number
 * @param turn its place in the scan
 */
record Morsel(
    FileBytes file,
    Shape shape,
    List<Node> fields,
    Map<Integer, List<Chunk.Piece>> pieces,
    int size,
    int turn,
    Execution run) {
  Batch all() {
    return Batch.of(table(shape, null, new Column[shape.size()]));
  }

  /** Each field is decoded once, and only for the rows that have passed the tests so far. */
  Batch passing(ScanFilter scanFilter) {
    @Nullable Column[] decoded = new Column[shape.size()];
    int[] alive = null;
    List<RowTest> tests = scanFilter.tests();
    for (int i = 0; i < tests.size() && (alive == null || alive.length > 0); i++) {
      Seq tested = table(shape.only(tests.get(i).fields()), alive, decoded);
      int[] passed = tests.get(i).passing(tested);
      if (passed.length < tested.size()) {
        for (int field = 0; field < decoded.length; field++) {
          Column values = decoded[field];
          decoded[field] =
              values != null && isReadAfter(i, scanFilter, field) ? values.gather(passed) : null;
        }
        for (int row = 0; alive != null && row < passed.length; row++) {
          passed[row] = alive[passed[row]];
        }
        alive = passed;
      }
    }
    return Batch.of(new Seq(table(shape.only(scanFilter.kept()), alive, decoded).column()));
  }

  private boolean isReadAfter(int test, ScanFilter scanFilter, int field) {
    String name = shape.name(field);
    return scanFilter.kept() == null
        || scanFilter.kept().contains(name)
        || scanFilter.tests().stream()
            .skip(test + 1L)
            .anyMatch(later -> later.fields().contains(name));
  }

  /**
   * @param rows which are wanted, ascending, or null for all
   * @param decoded the fields that are known for those rows, to which it adds
   */
  private Seq table(Shape wanted, int @Nullable [] rows, @Nullable Column[] decoded) {
    Column[] columns = new Column[wanted.size()];
    for (int i = 0; i < columns.length; i++) {
      // Morsels that share large pages start on different fields, so that neither has to wait.
      int place = (i + turn) % columns.length;
      int field = wanted == shape ? place : shape.indexOf(wanted.name(place));
      Column known = decoded[field];
      columns[place] = known != null ? known : rows == null ? whole(field) : at(rows, field);
      decoded[field] = columns[place];
    }
    return run.table(wanted, columns, rows == null ? size : rows.length);
  }

  private Column at(int[] rows, int field) {
    if (rows.length == 0) {
      return fields.get(field).none(run.job().zone());
    }
    if (!(fields.get(field) instanceof Node.Leaf leaf)) {
      return whole(field).gather(rows);
    }
    List<Column> parts = new ArrayList<>();
    int firstRow = 0;
    int next = 0;
    for (Chunk.Piece piece : piecesOf(leaf)) {
      int length = piece.to() - piece.from();
      int found = Arrays.binarySearch(rows, next, rows.length, firstRow + length);
      int end = found < 0 ? ~found : found;
      int[] entries = new int[end - next];
      for (int i = 0; i < entries.length; i++) {
        entries[i] = rows[next + i] - firstRow + piece.from();
      }
      if (entries.length > 0) {
        parts.add(piece.page().valuesAt(entries, length < piece.page().size()));
      }
      firstRow += length;
      next = end;
    }
    return Columns.concat(parts);
  }

  private Column whole(int field) {
    Map<Integer, Entries> entries = new HashMap<>();
    for (Node.Leaf leaf : fields.get(field).leaves()) {
      List<Entries> parts = new ArrayList<>();
      for (Chunk.Piece piece : piecesOf(leaf)) {
        parts.add(piece.page().entries().slice(piece.from(), piece.to()));
      }
      entries.put(leaf.column(), Entries.concat(parts));
    }
    return new Assembler(entries, file).field(fields.get(field), size, run);
  }

  private List<Chunk.Piece> piecesOf(Node.Leaf leaf) {
    return pieces.getOrDefault(leaf.column(), List.of());
  }
}
