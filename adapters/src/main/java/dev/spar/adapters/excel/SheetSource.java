package dev.spar.adapters.excel;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.HeaderFinder;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.ScalarsBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.loop.FieldName;
import dev.spar.core.source.Source;
import dev.spar.core.value.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A region of a sheet as a table, streamed into columns. */
public final class SheetSource implements Source {
  private static final int STORED_BYTES_A_ROW = 30;

  /** Keeps the batches of a very wide sheet small. */
  private static final int MOST_CELLS_A_BATCH = 1 << 20;

  private final DataFile file;
  private final Supplier<Book> books;
  private final Region region;
  private final boolean titles;
  private final List<FieldName> wanted;

  SheetSource(
      DataFile file, Supplier<Book> books, Region region, boolean titles, List<FieldName> wanted) {
    this.file = file;
    this.books = books;
    this.region = region;
    this.titles = titles;
    this.wanted = wanted;
  }

  /** All the columns of a region of a file's sheet, with no header. */
  public static SheetSource of(DataFile file, @Nullable String password, Region region) {
    return new SheetSource(file, new Books(file, password), region, false, List.of());
  }

  /** These columns, or all if none is listed, named by a header if {@code hasTitles}. */
  public SheetSource asTable(boolean hasTitles, List<FieldName> fields) {
    return new SheetSource(file, books, region, hasTitles, fields);
  }

  /** Each row as a sequence, up to its last cell. */
  public Seq grid() {
    ColumnBuilder grid = new ColumnBuilder();
    try (Pull<SheetRow> rows = region.rows(books.get())) {
      for (SheetRow row = rows.next(); row != null; row = rows.next()) {
        file.job().checkCancelled();
        grid.add(row.values(0, row.width()));
      }
    }
    return new Seq(grid.build());
  }

  @Override
  public Operator scan(Execution run) {
    return Operators.deferred(
        Operators.scan(null, 1),
        () -> {
          Table table = open();
          return Operators.of(() -> table.nextBatch(run), table.rows::close);
        });
  }

  @Override
  public String describe() {
    return "excel "
        + file.name()
        + (region.sheet() == null ? "" : " sheet " + region.sheet())
        + (wanted.isEmpty() ? "" : " " + wanted);
  }

  @Override
  public long estimatedRows() {
    return file.estimatedBytes() / STORED_BYTES_A_ROW;
  }

  @Override
  public List<String> fields() {
    Table table = open();
    table.rows.close();
    return table.shape.names();
  }

  @Override
  public Source withFields(List<String> names) {
    boolean byName = wanted.stream().allMatch(field -> field.number() == 0);
    return names.isEmpty() || !byName || Set.copyOf(names).size() < names.size()
        ? this
        : asTable(titles, names.stream().map(FieldName::of).toList());
  }

  private Table open() {
    Pull<SheetRow> rows = region.rows(books.get());
    try {
      return new Table(rows);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  /** The rows below the header, and which of their cells make the fields. */
  private final class Table {
    final Pull<SheetRow> rows;
    final Shape shape;
    private final Deque<SheetRow> sample = new ArrayDeque<>();
    private final int[] columns;
    private boolean ended;
    private boolean begun;

    Table(Pull<SheetRow> rows) {
      this.rows = rows;
      int widest = 0;
      while (sample.size() < HeaderFinder.ROWS || widest == 0) {
        SheetRow row = rows.next();
        if (row == null) {
          break;
        }
        sample.add(row);
        widest = Math.max(widest, row.filledWidth());
      }
      Shape all = Shape.of(titles ? takeHeader(widest) : untitled());
      ended = all.size() == 0;
      columns = FieldChoice.positions(ended ? List.of() : wanted, all);
      shape = Shape.of(FieldChoice.names(columns, all));
    }

    /** Cells that are merely styled, with nothing in or below them, make no field. */
    private List<String> takeHeader(int widest) {
      int position = HeaderFinder.find(sample.stream().map(SheetRow::kinds).toList());
      if (position < 0) {
        return List.of();
      }
      for (int i = 0; i < position; i++) {
        sample.remove();
      }
      SheetRow header = sample.remove();
      return names(header, Math.max(Math.min(header.width(), widest), secondHeaderWidth()));
    }

    /** A header of two rows has its titles in merged cells, so the lower row may be the wider. */
    private int secondHeaderWidth() {
      List<Boolean> hasValues =
          sample.stream().map(row -> row.kinds().contains(HeaderFinder.Cell.VALUE)).toList();
      return hasValues.indexOf(true) > 0 ? sample.element().filledWidth() : 0;
    }

    private List<String> untitled() {
      int width =
          sample.stream().mapToInt(SheetRow::width).filter(w -> w > 0).findFirst().orElse(0);
      return names(new SheetRow(0, 0), width);
    }

    @Nullable Task nextBatch(Execution run) {
      if (ended) {
        return null;
      }
      run.job().checkCancelled();
      ScalarsBuilder[] values = new ScalarsBuilder[columns.length];
      Arrays.setAll(values, field -> new ScalarsBuilder());
      int most = Math.min(run.batchRows(), MOST_CELLS_A_BATCH / columns.length);
      int count = 0;
      while (count < most && !ended) {
        SheetRow row = sample.isEmpty() ? rows.next() : sample.remove();
        ended = row == null;
        if (row != null) {
          copy(row, values);
          count++;
        }
      }
      if (count == 0 && begun) {
        return null;
      }
      begun = true;
      Column[] built = Arrays.stream(values).map(ScalarsBuilder::build).toArray(Column[]::new);
      return Batch.of(run.table(shape, built, count));
    }

    private void copy(SheetRow row, ScalarsBuilder[] values) {
      for (int field = 0; field < columns.length; field++) {
        row.copyTo(values[field], columns[field]);
      }
    }
  }

  static List<String> names(SheetRow header, int width) {
    List<String> names = new ArrayList<>(width);
    for (int column = 0; column < width; column++) {
      Object title = header.get(column);
      names.add(title == null || title.equals("") ? "_" + (column + 1) : Texts.of(title));
    }
    return names;
  }
}
