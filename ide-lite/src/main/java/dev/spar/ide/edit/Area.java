package dev.spar.ide.edit;

import dev.spar.parser.Address;
import java.util.List;
import java.util.stream.IntStream;

/** A rectangle of cells, from its top left to its bottom right. */
public record Area(Address first, Address last) {
  public static Area of(Address cell) {
    return new Area(cell, cell);
  }

  public int count(Axis axis) {
    return axis.of(last) - axis.of(first) + 1;
  }

  /** Its cells, row by row. */
  public List<List<Address>> rows() {
    return IntStream.rangeClosed(first.row(), last.row())
        .mapToObj(
            row ->
                IntStream.rangeClosed(first.column(), last.column())
                    .mapToObj(column -> new Address(row, column))
                    .toList())
        .toList();
  }
}
