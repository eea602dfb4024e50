package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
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

  /**
   * @param rows which are wanted, ascending, or null for all
   * @param decoded the fields that are known for those rows, to which it adds
   */
  Seq table(Shape wanted, int @Nullable [] rows, @Nullable Column[] decoded) {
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
    for (Pick pick : picks(leaf, rows)) {
      parts.add(pick.page.valuesAt(pick.entries, pick.shared));
    }
    return parts.size() == 1 ? parts.get(0) : Columns.concat(parts);
  }

  /** The one dictionary that all of a field's pages here refer to, if there is one. */
  @Nullable Page dictionaryOf(int field) {
    if (!(fields.get(field) instanceof Node.Leaf leaf) || piecesOf(leaf).isEmpty()) {
      return null;
    }
    Page dictionary = piecesOf(leaf).get(0).page().codedBy();
    return piecesOf(leaf).stream().allMatch(piece -> piece.page().codedBy() == dictionary)
        ? dictionary
        : null;
  }

  /**
   * The places, among some rows, of those whose code passes.
   *
   * @param rows ascending, or null for all
   * @param passes 1 or 0, for null and then for each code
   */
  int[] withCodes(int field, int @Nullable [] rows, byte[] passes) {
    List<int[]> parts = new ArrayList<>();
    int first = 0;
    for (Pick pick : picks((Node.Leaf) fields.get(field), rows)) {
      int[] places = pick.page.withCodes(pick.entries, pick.shared, passes);
      parts.add(shifted(places, 0, places.length, first));
      first += pick.entries == null ? pick.page.size() : pick.entries.length;
    }
    return parts.size() == 1 ? parts.get(0) : parts.stream().flatMapToInt(Arrays::stream).toArray();
  }

  /**
   * Some entries of a page, or null for all.
   *
   * @param shared whether other morsels read the page too
   */
  private record Pick(Page page, int @Nullable [] entries, boolean shared) {}

  private List<Pick> picks(Node.Leaf leaf, int @Nullable [] rows) {
    List<Pick> picks = new ArrayList<>();
    int firstRow = 0;
    int next = 0;
    for (Chunk.Piece piece : piecesOf(leaf)) {
      int length = piece.to() - piece.from();
      boolean shared = length < piece.page().size();
      if (rows == null) {
        picks.add(
            new Pick(piece.page(), shared ? Ints.range(piece.from(), piece.to()) : null, shared));
        continue;
      }
      int found = Arrays.binarySearch(rows, next, rows.length, firstRow + length);
      int end = found < 0 ? ~found : found;
      if (end > next) {
        picks.add(
            new Pick(piece.page(), shifted(rows, next, end, piece.from() - firstRow), shared));
      }
      firstRow += length;
      next = end;
    }
    return picks;
  }

  private static int[] shifted(int[] rows, int from, int to, int shift) {
    if (to - from == rows.length && shift == 0) {
      return rows;
    }
    int[] entries = new int[to - from];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = rows[from + i] + shift;
    }
    return entries;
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
