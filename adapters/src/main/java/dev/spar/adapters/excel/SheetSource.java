package dev.spar.adapters.excel;

import dev.spar.adapters.binary.FieldChoice;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.table.Reported;
import dev.spar.adapters.table.SkippedRows;
import dev.spar.adapters.table.TableHeader;
import dev.spar.adapters.text.CellColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.job.FieldAdvice;
import dev.spar.core.loop.FieldName;
import dev.spar.core.source.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A region of a sheet as a table, streamed into columns. */
public final class SheetSource implements Source, Reported {
  private static final int STORED_BYTES_A_ROW = 30;

  /** Keeps the batches of a very wide sheet small. */
  private static final int MOST_CELLS_A_BATCH = 1 << 20;

  private final DataFile file;
  private final Supplier<Book> books;
  private final Region region;
  private final boolean titles;

  /** Whether text is trimmed and typed, as {@code T} does. */
  private final boolean cleans;

  private final List<FieldName> wanted;

  SheetSource(
      DataFile file, Supplier<Book> books, Region region, boolean titles, List<FieldName> wanted) {
    this(file, books, region, titles, false, wanted);
  }

  private SheetSource(
      DataFile file,
      Supplier<Book> books,
      Region region,
      boolean titles,
      boolean cleans,
      List<FieldName> wanted) {
    this.cleans = cleans;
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
    return new SheetSource(file, books, region, hasTitles, cleans, fields);
  }

  /** The same with its text trimmed and typed, and without rows that have no value. */
  SheetSource cleaned() {
    return new SheetSource(file, books, region, titles, file.rules().tidies(), wanted);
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
          Scan scan = new Scan(run);
          return Operators.of(scan::next, scan::close);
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
    Shape all = Shape.of(table(books.get(), List.of()).names);
    return FieldChoice.names(positionsIn(all), all);
  }

  @Override
  public Source withFields(List<String> names) {
    boolean byName = wanted.stream().allMatch(field -> field.number() == 0);
    return names.isEmpty() || !byName || Set.copyOf(names).size() < names.size()
        ? this
        : asTable(titles, names.stream().map(FieldName::of).toList());
  }

  @Override
  public List<Remark> remarks() {
    Book book = books.get();
    List<Remark> remarks = new ArrayList<>();
    int index = book.require(region.sheet());
    for (int sheet = 0; sheet < book.sheetNames().size(); sheet++) {
      String what =
          sheet == index
              ? "sheet"
              : book.isHidden(sheet) ? "not read: a hidden sheet" : "not read: another sheet";
      remarks.add(new Remark(null, what, book.sheetNames().get(sheet)));
    }
    SheetTable table = table(book, book.merges(index));
    TableHeader header = table.header();
    if (header != null) {
      SkippedRows below = new SkippedRows();
      try (Pull<SheetRow> records = table.records(below)) {
        while (records.next() != null) {
          file.job().checkCancelled();
        }
      }
      remarks.addAll(below.remarks(header, table.tidies(), place -> place + 1));
    }
    return remarks;
  }

  private SheetTable table(Book book, List<VerticalMerge> merges) {
    if (region.sheet() == null && book.sheetNames().size() > 1) {
      List<String> others = new ArrayList<>(book.sheetNames());
      String read = others.remove(book.require(null));
      FieldAdvice.offer(
          file.job(),
          "Of %s, the sheet %s was read; it also has %s."
              .formatted(file.name(), read, String.join(", ", others)));
    }
    return new SheetTable(file, book, region, titles, cleans, merges);
  }

  private int[] positionsIn(Shape all) {
    return FieldChoice.positions(all.size() == 0 ? List.of() : wanted, all);
  }

  /**
   * One reading. All of a column's cells decide how its text is read, and merged cells are listed
   * after the last row. So it reads the sheet through first, and again only if it could not keep
   * the rows or has found merges.
   */
  private final class Scan {
    private final Execution run;
    private final Book book = books.get();
    private final Deque<CellColumn.Part[]> kept = new ArrayDeque<>();
    private final int[] columns;
    private final Shape shape;
    private SheetTable table = table(book, List.of());
    private CellColumn[] typers = {};
    private @Nullable Pull<SheetRow> records;
    private boolean hasGaps;
    private boolean begun;

    Scan(Execution run) {
      this.run = run;
      Shape all = Shape.of(table.names);
      columns = positionsIn(all);
      shape = Shape.of(FieldChoice.names(columns, all));
      if (columns.length == 0) {
        return;
      }
      boolean fillsMerges = titles && file.rules().tidies();
      boolean isKept = (cleans || fillsMerges) && survey();
      // A range without an empty cell need not be read past its end to look for merges.
      boolean mayHaveMerges = fillsMerges && (cleans || hasGaps);
      List<VerticalMerge> merges =
          mayHaveMerges ? book.merges(book.require(region.sheet())) : List.of();
      if (!merges.isEmpty()) {
        table = table(book, merges);
        isKept = survey();
      }
      records = isKept ? null : table.records(skipped -> {});
    }

    /** Returns whether all the rows were few enough to be kept. */
    private boolean survey() {
      typers =
          shape.names().stream().map(name -> new CellColumn(name, file)).toArray(CellColumn[]::new);
      kept.clear();
      long room = file.job().settings().memory() / 4;
      try (Pull<SheetRow> rows = table.records(skipped -> {})) {
        for (CellColumn.Part[] parts = read(rows); parts != null; parts = read(rows)) {
          for (int field = 0; field < parts.length; field++) {
            room -= parts[field].bytes();
            hasGaps |= parts[field].built().mayHold(Type.NULL);
            typers[field].survey(parts[field]);
          }
          kept.add(parts);
          if (room < 0) {
            kept.clear();
          }
        }
      }
      return room >= 0;
    }

    /** The cells of the next rows; null if there are none. */
    private CellColumn.Part @Nullable [] read(Pull<SheetRow> rows) {
      run.job().checkCancelled();
      CellColumn.Part[] parts = emptyParts();
      int most = Math.max(1, Math.min(run.batchRows(), MOST_CELLS_A_BATCH / columns.length));
      int count = 0;
      for (SheetRow row; count < most && (row = rows.next()) != null; count++) {
        table.requireFit(row);
        for (int field = 0; field < columns.length; field++) {
          if (cleans) {
            row.copyTo(parts[field], columns[field]);
          } else {
            row.copyTo(parts[field].values, columns[field]);
          }
        }
      }
      return count == 0 ? null : parts;
    }

    private CellColumn.Part[] emptyParts() {
      return Stream.generate(CellColumn.Part::new)
          .limit(columns.length)
          .toArray(CellColumn.Part[]::new);
    }

    @Nullable Task next() {
      CellColumn.Part[] parts = records == null ? kept.poll() : read(records);
      if (columns.length == 0 || (parts == null && begun)) {
        return null;
      }
      begun = true;
      parts = parts == null ? emptyParts() : parts;
      Column[] built = new Column[parts.length];
      for (int field = 0; field < built.length; field++) {
        built[field] =
            cleans ? typers[field].read(parts[field], table.place()) : parts[field].built();
      }
      return Batch.of(run.table(shape, built, built[0].size()));
    }

    void close() {
      kept.clear();
      if (records != null) {
        records.close();
      }
    }
  }
}
