package dev.spar.ide.edit;

import dev.spar.parser.Address;
import dev.spar.parser.Cell;
import dev.spar.parser.Grid;
import dev.spar.parser.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One state of a script in the editor. It is immutable. Rows and columns keep their identity as
 * they move, so breakpoints, values and times follow their cells through any edit, and through its
 * undo.
 */
public final class Sheet {
  /** A cell, wherever it is. */
  public record CellId(long row, long column) {}

  private static final AtomicLong IDS = new AtomicLong();

  private final List<Parameter> parameters;
  private final List<Long> rows;
  private final List<Long> columns;
  private final Map<CellId, String> texts;
  private final Map<Long, Integer> positions = new HashMap<>();
  private final Grid grid;
  private final Set<Address> continuations;

  private Sheet(
      List<Parameter> parameters, List<Long> rows, List<Long> columns, Map<CellId, String> texts) {
    this.parameters = parameters;
    this.rows = rows;
    this.columns = columns;
    this.texts = texts;
    for (List<Long> lines : List.of(rows, columns)) {
      for (int i = 0; i < lines.size(); i++) {
        positions.put(lines.get(i), i + 1);
      }
    }
    grid = Grid.of(parameters, rows.stream().map(this::textsOfRow).toList());
    continuations = grid.continuations();
  }

  private List<String> textsOfRow(long row) {
    return columns.stream().map(column -> texts.getOrDefault(new CellId(row, column), "")).toList();
  }

  public static Sheet empty() {
    return of(Grid.of(List.of(), List.of()));
  }

  public static Sheet of(Grid grid) {
    List<Long> rows = extended(List.of(), Math.max(1, grid.rows()));
    List<Long> columns = extended(List.of(), Math.max(1, grid.columns()));
    Map<CellId, String> texts = new HashMap<>();
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < columns.size(); column++) {
        String text = grid.text(new Address(row + 1, column + 1));
        if (!text.isEmpty()) {
          texts.put(new CellId(rows.get(row), columns.get(column)), text);
        }
      }
    }
    return new Sheet(grid.parameters(), rows, columns, texts);
  }

  private static List<Long> extended(List<Long> lines, int size) {
    List<Long> longer = new ArrayList<>(lines);
    while (longer.size() < size) {
      longer.add(IDS.incrementAndGet());
    }
    return longer;
  }

  public Grid grid() {
    return grid;
  }

  public int count(Axis axis) {
    return lines(axis).size();
  }

  private List<Long> lines(Axis axis) {
    return axis == Axis.ROWS ? rows : columns;
  }

  public String text(Address address) {
    return grid.text(address);
  }

  /** The cells that hold text, row by row. */
  public List<Address> filled() {
    return texts.keySet().stream()
        .map(this::address)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparingInt(Address::row).thenComparingInt(Address::column))
        .toList();
  }

  /** The kind of a cell, where one that continues a formula counts as a calculation. */
  public Cell.Kind kind(Address address) {
    return continuations.contains(address) ? Cell.Kind.CALCULATION : grid.alone(address).kind();
  }

  /** Where the expressions of a cell's text start; at its end if it has none. */
  public int codeStart(Address address) {
    Cell cell = grid.alone(address);
    int length = text(address).length();
    int nameLength = length - cell.text().length();
    if (continuations.contains(address)) {
      return nameLength;
    }
    return cell.kind().isCode() ? nameLength + cell.bodyStart() : length;
  }

  /** Null outside the grid. */
  public @Nullable CellId id(Address address) {
    return grid.contains(address)
        ? new CellId(rows.get(address.row() - 1), columns.get(address.column() - 1))
        : null;
  }

  /** Null if this sheet has no such cell. */
  public @Nullable Address address(@Nullable CellId id) {
    Integer row = id == null ? null : positions.get(id.row);
    Integer column = id == null ? null : positions.get(id.column);
    return row == null || column == null ? null : new Address(row, column);
  }

  /** Where a cell of another state of the script is in this one. */
  public @Nullable Address locate(Sheet other, Address address) {
    return address(other.id(address));
  }

  /** Where a row or column of another state of the script is in this one, or 0. */
  int position(Sheet other, Axis axis, int line) {
    return positions.getOrDefault(other.lines(axis).get(line - 1), 0);
  }

  public Sheet withParameters(List<Parameter> changed) {
    return changed.equals(parameters)
        ? this
        : new Sheet(List.copyOf(changed), rows, columns, texts);
  }

  public Sheet with(Address address, String text) {
    return with(Map.of(address, text));
  }

  /** The grid grows to hold the new texts. */
  public Sheet with(Map<Address, String> changes) {
    Map<Address, String> real = new HashMap<>(changes);
    real.entrySet().removeIf(change -> change.getValue().equals(text(change.getKey())));
    if (real.isEmpty()) {
      return this;
    }
    List<Long> newRows =
        extended(rows, real.keySet().stream().mapToInt(Address::row).max().orElse(0));
    List<Long> newColumns =
        extended(columns, real.keySet().stream().mapToInt(Address::column).max().orElse(0));
    Map<CellId, String> newTexts = new HashMap<>(texts);
    real.forEach(
        (address, text) ->
            newTexts.compute(
                new CellId(newRows.get(address.row() - 1), newColumns.get(address.column() - 1)),
                (id, old) -> text.isEmpty() ? null : text));
    return new Sheet(parameters, newRows, newColumns, newTexts);
  }

  /** Puts blank rows or columns before a position, which counts from 1. */
  public Sheet insert(Axis axis, int position, int count) {
    List<Long> lines = extended(lines(axis), position - 1);
    lines.addAll(position - 1, extended(List.of(), count));
    return rearranged(axis, lines);
  }

  public Sheet delete(Axis axis, int position, int count) {
    if (position > count(axis)) {
      return this;
    }
    List<Long> lines = new ArrayList<>(lines(axis));
    lines.subList(position - 1, Math.min(lines.size(), position - 1 + count)).clear();
    return rearranged(axis, extended(lines, 1));
  }

  /** Moves rows or columns by a distance, which is negative for up or left. */
  public Sheet move(Axis axis, int position, int count, int distance) {
    if (position + distance < 1 || position > count(axis)) {
      return this;
    }
    int end = position - 1 + count + Math.max(0, distance);
    List<Long> lines = extended(lines(axis), end);
    Collections.rotate(lines.subList(position - 1 + Math.min(0, distance), end), distance);
    return rearranged(axis, lines);
  }

  private Sheet rearranged(Axis axis, List<Long> lines) {
    List<Long> newRows = axis == Axis.ROWS ? lines : rows;
    List<Long> newColumns = axis == Axis.ROWS ? columns : lines;
    Sheet layout = new Sheet(parameters, newRows, newColumns, Map.of());
    References references = new References(this, layout);
    Map<CellId, String> adjusted = new HashMap<>();
    for (Address address : filled()) {
      if (layout.locate(this, address) != null) {
        adjusted.put(id(address), references.adjusted(address));
      }
    }
    return new Sheet(parameters, newRows, newColumns, adjusted);
  }
}
