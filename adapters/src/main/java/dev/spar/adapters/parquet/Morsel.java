package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.source.Sieve;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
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
    return Batch.of(table(shape, size, this::whole));
  }

  /** Fields that the sieve does not test are decoded only for the rows that pass. */
  Batch passing(Sieve sieve) {
    @Nullable Column[] tested = new Column[shape.size()];
    int[] rows = sieve.passing(table(shape.only(sieve.tested()), size, i -> tested[i] = whole(i)));
    Seq kept = table(shape.only(sieve.kept()), rows.length, i -> at(rows, i, tested[i]));
    return Batch.of(new Seq(kept.column()));
  }

  private Seq table(Shape wanted, int rows, IntFunction<Column> decoder) {
    Column[] columns = new Column[wanted.size()];
    for (int i = 0; i < columns.length; i++) {
      // Morsels that share large pages start on different fields, so that neither has to wait.
      int field = (i + turn) % columns.length;
      columns[field] = decoder.apply(wanted == shape ? field : shape.indexOf(wanted.name(field)));
    }
    return run.table(wanted, columns, rows);
  }

  private Column at(int[] rows, int field, @Nullable Column decoded) {
    if (rows.length == 0) {
      return Column.empty();
    } else if (rows.length == size) {
      return decoded != null ? decoded : whole(field);
    } else if (decoded != null) {
      return decoded.gather(rows);
    }
    if (fields.get(field) instanceof Node.Leaf leaf && piecesOf(leaf).size() == 1) {
      Page page = piecesOf(leaf).get(0).page();
      if (page.size() == size) {
        return page.valuesAt(rows);
      }
    }
    return whole(field).gather(rows);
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
