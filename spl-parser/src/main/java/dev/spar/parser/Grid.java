package dev.spar.parser;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters and cells of a script. Immutable, and safe to share between threads. */
public final class Grid {
  private static final int MAX_CELLS = 10_000_000;
  private static final int NO_COLUMN = Integer.MAX_VALUE;

  private final List<Parameter> parameters;

  /** Each row ends at its last cell with text, so a sparse grid costs little. */
  private final String[][] texts;

  private final int columns;
  private final int[] firstFilledColumns;
  private final CellNames names = new CellNames();

  /** Filled on demand. Threads may race to do so, harmlessly, as a Cell is immutable. */
  private final @Nullable Cell[][] cells;

  private Grid(List<Parameter> parameters, List<List<String>> rows, int columns) {
    this.parameters = List.copyOf(parameters);
    this.columns = columns;
    this.texts = new String[rows.size()][];
    this.cells = new Cell[rows.size()][];
    this.firstFilledColumns = new int[rows.size()];
    String[] noTexts = {};
    Cell[] noCells = {};
    int index = 0;
    for (List<String> row : rows) {
      String[] filled = withoutTrailingBlanks(row).toArray(noTexts);
      texts[index] = filled;
      cells[index] = filled.length == 0 ? noCells : new Cell[filled.length];
      firstFilledColumns[index] = firstFilledColumn(filled);
      index++;
      for (int column = 1; column <= filled.length; column++) {
        names.declare(filled[column - 1], index, column);
      }
    }
  }

  /**
   * A grid as wide as its longest row; a blank cell is an empty string.
   *
   * @throws ScriptFormatException if it would have more than 10 million cells
   */
  public static Grid of(List<Parameter> parameters, List<List<String>> rows) {
    int columns = rows.isEmpty() ? 0 : 1;
    for (List<String> row : rows) {
      columns = Math.max(columns, row.size());
    }
    checkSize(rows.size(), columns);
    return new Grid(parameters, rows, columns);
  }

  static void checkSize(int rows, int columns) {
    if ((long) Math.max(rows, 1) * Math.max(columns, 1) > MAX_CELLS) {
      throw new ScriptFormatException(
          "the script is too large: its grid has more than 10 million cells");
    }
  }

  private static List<String> withoutTrailingBlanks(List<String> row) {
    int length = row.size();
    while (length > 0 && row.get(length - 1).isEmpty()) {
      length--;
    }
    return row.subList(0, length);
  }

  private static int firstFilledColumn(String[] row) {
    for (int i = 0; i < row.length; i++) {
      if (!CellNames.strip(row[i]).isEmpty()) {
        return i + 1;
      }
    }
    return NO_COLUMN;
  }

  public List<Parameter> parameters() {
    return parameters;
  }

  public int rows() {
    return texts.length;
  }

  public int columns() {
    return columns;
  }

  public boolean contains(Address address) {
    return address.row() >= 1
        && address.row() <= rows()
        && address.column() >= 1
        && address.column() <= columns;
  }

  /** The text as it was written; empty for a blank cell or one outside the grid. */
  public String text(Address address) {
    return isStored(address) ? texts[address.row() - 1][address.column() - 1] : "";
  }

  /** The last row of the cell's code block: its own row, if the block takes no further ones. */
  public int lastRowOfBlock(Address address) {
    int last = address.row();
    while (last < rows() && firstFilledColumns[last] > address.column()) {
      last++;
    }
    return last;
  }

  /** The classified cell; a blank one outside the grid. */
  public Cell cell(Address address) {
    if (!isStored(address)) {
      return CellClassifier.classify(address, "");
    }
    Cell cell = cells[address.row() - 1][address.column() - 1];
    if (cell == null) {
      cell = complete(alone(address));
      cells[address.row() - 1][address.column() - 1] = cell;
    }
    return cell;
  }

  /** The cell without its continuation, and with the names of other cells still in it. */
  public Cell alone(Address address) {
    return CellClassifier.classify(address, CellNames.strip(text(address)));
  }

  String withAddressesForNames(String code) {
    return names.replace(code, 0);
  }

  private boolean isStored(Address address) {
    return contains(address) && address.column() <= texts[address.row() - 1].length;
  }

  private Cell complete(Cell cell) {
    if (!cell.kind().isCode()) {
      return cell;
    }
    String text = cell.kind().isFormula() && goesOn(cell.text()) ? continued(cell) : cell.text();
    return cell.withText(names.replace(text, cell.bodyStart()));
  }

  private static boolean goesOn(String text) {
    return text.endsWith(",") || text.endsWith(";") || text.endsWith("(");
  }

  private String continued(Cell first) {
    StringBuilder text = new StringBuilder(first.text());
    for (Cell piece : continuation(first)) {
      text.append(piece.text());
    }
    return text.toString();
  }

  /** The cells whose text goes on with a formula that an earlier cell began. */
  public Set<Address> continuations() {
    Set<Address> pieces = new HashSet<>();
    for (int row = 1; row <= rows(); row++) {
      for (int column = 1; column <= texts[row - 1].length; column++) {
        Cell cell = alone(new Address(row, column));
        if (cell.kind().isFormula() && goesOn(cell.text())) {
          for (Cell piece : continuation(cell)) {
            pieces.add(piece.address());
          }
        }
      }
    }
    return pieces;
  }

  private List<Cell> continuation(Cell first) {
    List<Cell> pieces = new ArrayList<>();
    int lastRow = lastRowOfBlock(first.address());
    for (int row = first.address().row(); row <= lastRow; row++) {
      int width = texts[row - 1].length;
      for (int column = first.address().column() + 1; column <= width; column++) {
        Cell piece = alone(new Address(row, column));
        if (piece.kind() == Cell.Kind.COMMENT && piece.skipsBlock()) {
          row = lastRowOfBlock(piece.address());
          break;
        }
        if (piece.kind() != Cell.Kind.BLANK && piece.kind() != Cell.Kind.COMMENT) {
          pieces.add(piece);
          if (!goesOn(piece.text())) {
            return pieces;
          }
        }
      }
    }
    return pieces;
  }
}
