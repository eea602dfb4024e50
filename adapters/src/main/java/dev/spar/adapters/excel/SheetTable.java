package dev.spar.adapters.excel;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.table.HeaderFinder;
import dev.spar.adapters.table.RawRow;
import dev.spar.adapters.table.Skipped;
import dev.spar.adapters.table.TableEnd;
import dev.spar.adapters.table.TableHeader;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Pull;
import dev.spar.core.value.Spaces;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the table is in a region of a sheet: its names, and which rows are its records. */
final class SheetTable {
  private final DataFile file;
  private final Book book;
  private final Region region;
  private final List<VerticalMerge> merges;

  /** Whether rows above and below the table are told from its records. */
  private final boolean tidies;

  /** Whether text is trimmed and rows without a value are dropped, as {@code T} does. */
  private final boolean cleans;

  private final @Nullable TableHeader header;
  private final @Nullable SheetRow copied;
  private final int firstRecord;
  final List<String> names;

  SheetTable(
      DataFile file,
      Book book,
      Region region,
      boolean titles,
      boolean cleans,
      List<VerticalMerge> merges) {
    this.file = file;
    this.book = book;
    this.region = region;
    this.cleans = cleans;
    tidies = file.rules().tidies() && !region.hasRange();
    int stated = titles && !region.hasRange() ? file.rules().headerRow() : 0;
    List<SheetRow> top = top(stated);
    List<RawRow> raw = top.stream().map(SheetRow::raw).toList();
    int widest = top.stream().mapToInt(SheetRow::filledWidth).max().orElse(0);
    if (stated > 0 && top.isEmpty()) {
      throw SplException.badArgument(place() + " has no row " + stated + " for a header");
    }
    header =
        !titles
            ? null
            : stated > 0 ? new TableHeader(raw, 0, null) : HeaderFinder.find(raw, tidies);
    if (header == null) {
      int first = top.stream().mapToInt(SheetRow::width).filter(w -> w > 0).findFirst().orElse(0);
      names = new SheetRow(0, 0).names(titles ? 0 : tidies ? Math.max(first, widest) : first);
      copied = null;
      firstRecord = 0;
      this.merges = List.of();
      return;
    }
    header.requireSure(file.name(), "row", index -> index + 1);
    SheetRow row = top.get(header.index());
    if (cleans && region.sheet() == null && book.sheetNames().size() > 1 && isLoneNote(raw)) {
      throw new SplException(ErrorCode.BAD_DATA, place() + " holds one cell, and no table")
          .hint(
              "Name a sheet, as in T(name;sheet). The sheets are "
                  + String.join(", ", book.sheetNames())
                  + ".");
    }
    // Cells that are merely styled, with nothing in or below them, make no field.
    int width =
        stated > 0
            ? widest
            : Math.max(Math.min(row.width(), widest), tidies ? 0 : secondRowWidth(header));
    List<String> titled = row.names(Math.max(width, row.filledWidth()));
    for (int column = 0; column < titled.size(); column++) {
      if (!row.fills(column) && !header.nameAbove(column).isEmpty()) {
        titled.set(column, header.nameAbove(column));
      }
    }
    names =
        file.rules().tidies()
            ? TableHeader.numbered(titled.stream().map(Spaces::trim).toList())
            : titled;
    copied = tidies && header.mayBeCopied() ? row : null;
    firstRecord = row.index + (tidies && header.units() != null ? 2 : 1);
    this.merges =
        merges.stream()
            .filter(merge -> merge.firstRow() >= firstRecord)
            .sorted(Comparator.comparingInt(VerticalMerge::firstRow))
            .toList();
  }

  private static boolean isLoneNote(List<RawRow> top) {
    return top.stream().mapToInt(RawRow::filledCount).sum() == 1;
  }

  /** A header of two rows has its titles in merged cells, so the lower row may be the wider. */
  private static int secondRowWidth(TableHeader header) {
    List<Boolean> hasValues = header.below().stream().map(RawRow::hasValue).toList();
    return hasValues.indexOf(true) > 0 ? header.below().get(0).extent() : 0;
  }

  private List<SheetRow> top(int statedHeader) {
    List<SheetRow> top = new ArrayList<>();
    try (Pull<SheetRow> rows = region.rows(book)) {
      int judged = 0;
      for (SheetRow row = rows.next();
          row != null && judged < HeaderFinder.ROWS;
          row = rows.next()) {
        if (row.index + 1 >= statedHeader) {
          if (cleans) {
            row.trim();
          }
          top.add(row);
          judged += judged > 0 || HeaderFinder.counts(row.raw()) ? 1 : 0;
        }
      }
    }
    return top;
  }

  /** The file, and the sheet if it has several. */
  String place() {
    List<String> sheets = book.sheetNames();
    return file.name()
        + (sheets.size() > 1 ? ", sheet " + sheets.get(book.require(region.sheet())) : "");
  }

  @Nullable TableHeader header() {
    return header;
  }

  boolean tidies() {
    return tidies;
  }

  /**
   * Reads the records.
   *
   * @param skipped is told of each row below the header that is left out, but for blank ones
   */
  Pull<SheetRow> records(Consumer<Skipped> skipped) {
    Body body = new Body(Integer.MAX_VALUE, skipped);
    return tidies && header != null ? new Ended(header, body, skipped) : body;
  }

  /** Fails if a record has a cell beyond the table's last column. */
  void requireFit(SheetRow record) {
    if (tidies && record.width() > names.size() && record.lastFilled() >= names.size()) {
      throw new SplException(
              ErrorCode.BAD_DATA,
              "%s, row %d: the cell %s is filled, but the %s only %d columns"
                  .formatted(
                      place(),
                      record.index + 1,
                      new CellName(record.index, record.lastFilled()),
                      header == null ? "first rows have" : "header has",
                      names.size()))
          .hint(
              "Give its column a title. To leave it out, give a range of rows, as in xlsimport@t(;1,1:).");
    }
  }

  /** The rows below the header and above a limit, with merged cells filled in. */
  private final class Body implements Pull<SheetRow> {
    private final Pull<SheetRow> rows = region.rows(book);
    private final int end;
    private final Consumer<Skipped> skipped;
    private final Map<VerticalMerge, SheetRow> open = new HashMap<>();
    private int nextMerge;

    Body(int end, Consumer<Skipped> skipped) {
      this.end = end;
      this.skipped = skipped;
    }

    @Override
    public @Nullable SheetRow next() {
      for (SheetRow row = rows.next(); row != null && row.index < end; row = rows.next()) {
        if (row.index < firstRecord) {
          continue;
        } else if (cleans) {
          row.trim();
        }
        if (!merges.isEmpty()) {
          fillMerged(row);
        }
        if (!isCopy(row)) {
          return row;
        }
        skipped.accept(new Skipped(row.raw(), "a copy of the header"));
      }
      return null;
    }

    private boolean isCopy(SheetRow row) {
      return copied != null
          && row.hasTextOf(copied, copied.lastFilled())
          && row.raw().repeats(copied.raw());
    }

    private void fillMerged(SheetRow row) {
      open.keySet().removeIf(merge -> merge.lastRow() < row.index);
      if (row.lastFilled() >= 0) {
        open.forEach((merge, first) -> row.copyFrom(first, merge.column()));
      }
      for (;
          nextMerge < merges.size() && merges.get(nextMerge).firstRow() <= row.index;
          nextMerge++) {
        open.put(merges.get(nextMerge), row);
      }
    }

    @Override
    public void close() {
      rows.close();
    }
  }

  /** Holds the latest rows back, until it is known whether they are notes or a total. */
  private final class Ended implements Pull<SheetRow> {
    private final TableHeader above;
    private final Body body;
    private final Consumer<Skipped> skipped;
    private final Deque<SheetRow> held = new ArrayDeque<>();
    private int filled;
    private boolean ended;

    Ended(TableHeader above, Body body, Consumer<Skipped> skipped) {
      this.above = above;
      this.body = body;
      this.skipped = skipped;
    }

    @Override
    public @Nullable SheetRow next() {
      while (true) {
        while (!ended && filled <= TableEnd.ROWS + 1) {
          SheetRow row = body.next();
          if (row == null) {
            dropEnd();
          } else {
            held.add(row);
            filled += row.lastFilled() < 0 ? 0 : 1;
          }
        }
        SheetRow row = held.poll();
        boolean isBlank = row != null && row.lastFilled() < 0;
        filled -= isBlank ? 0 : 1;
        // In a table of one column, a blank row above a filled one is how null is written.
        if (!isBlank || !cleans || (names.size() == 1 && filled > 0)) {
          return row;
        }
      }
    }

    private void dropEnd() {
      ended = true;
      Iterator<RawRow> upwards =
          Stream.generate(new ArrayDeque<>(held)::pollLast)
              .limit(held.size())
              .map(SheetRow::raw)
              .iterator();
      for (Skipped last : TableEnd.find(above, upwards, this::recordsAbove)) {
        held.removeLast();
        if (!last.row().isBlank()) {
          skipped.accept(last);
        }
      }
    }

    private Pull<RawRow> recordsAbove(RawRow total) {
      Body rows = new Body((int) total.place(), ignored -> {});
      return new Pull<>() {
        @Override
        public @Nullable RawRow next() {
          SheetRow row = rows.next();
          return row == null ? null : row.raw();
        }

        @Override
        public void close() {
          rows.close();
        }
      };
    }

    @Override
    public void close() {
      body.close();
    }
  }
}
