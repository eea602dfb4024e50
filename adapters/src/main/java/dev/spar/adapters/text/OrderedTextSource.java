package dev.spar.adapters.text;

import dev.spar.adapters.file.KeySearch;
import dev.spar.adapters.file.WantedKeys;
import dev.spar.adapters.file.WantedKeys.Infinity;
import dev.spar.adapters.text.MorselScan.Range;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.source.Source;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows with certain keys in a text that ascends by its key. Bisection finds the stretches that
 * can hold them, and these are scanned in parallel.
 */
public final class OrderedTextSource implements Source {

  private final TextAccess access;
  private final MemberExpr key;
  private final WantedKeys wanted;
  private final @Nullable List<String> kept;

  public OrderedTextSource(TextRequest request, MemberExpr key, WantedKeys wanted) {
    this(new TextAccess(request), key, wanted, null);
  }

  private OrderedTextSource(
      TextAccess access, MemberExpr key, WantedKeys wanted, @Nullable List<String> kept) {
    this.access = access;
    this.key = key;
    this.wanted = wanted;
    this.kept = kept;
  }

  @Override
  public Operator scan(Execution run) {
    return access.scan((text, layout, listed) -> new Search(text, layout, listed, run).open());
  }

  @Override
  public List<String> fields() {
    return TextColumn.names(TextAccess.narrow(access.peekColumns(), kept));
  }

  @Override
  public Source withFields(List<String> names) {
    return new OrderedTextSource(access, key, wanted, List.copyOf(names));
  }

  @Override
  public long estimatedRows() {
    return access.estimatedRows() / 4;
  }

  @Override
  public String describe() {
    return access.request.file().name() + ", searched by " + key;
  }

  private final class Search {
    private final Execution run;
    private final TextTable table;
    private final List<TypeEvidence> evidence;
    private final Shape output;

    /** For each field of the output, its place among the columns that are read. */
    private final int[] sources;

    private final List<Range> ranges = new ArrayList<>();
    private final KeySearch search;

    Search(TextBytes text, TextLayout layout, List<TextColumn> listed, Execution run) {
      this.run = run;
      search = new KeySearch(access.request.file(), key, wanted, run);
      List<TextColumn> shown = TextAccess.narrow(listed, kept);
      List<TextColumn> columns = keyColumns(layout, listed);
      sources = new int[shown.size()];
      for (int field = 0; field < sources.length; field++) {
        if (!columns.contains(shown.get(field))) {
          columns.add(shown.get(field));
        }
        sources[field] = columns.indexOf(shown.get(field));
      }
      output = Shape.of(TextColumn.names(shown));
      table = new TextTable(text, layout, columns, access);
      evidence = table.survey();
    }

    /** The columns that the key may read, with their declared types, in the file's order. */
    private List<TextColumn> keyColumns(TextLayout layout, List<TextColumn> listed) {

      List<TextColumn> columns = new ArrayList<>();
      for (TextColumn column :
          TextColumn.resolve(List.of(), layout.names(), access.request.options())) {
        if (KeySearch.reads(key, column.name())) {
          columns.add(
              listed.stream()
                  .filter(declared -> declared.position() == column.position())
                  .findFirst()
                  .orElse(column));
        }
      }
      return columns;
    }

    Operator open() {

      long start = table.layout.rowsStart();
      long end = table.text.size();
      if (end - start <= Thresholds.ORDERED_STRETCH_BYTES || table.sample.spansLines()) {
        ranges.add(new Range(start, end));
      } else {
        bisect(start, Infinity.BELOW, end, Infinity.ABOVE);
      }
      return search.filter(new MorselScan(table, evidence, ranges, false, run), output, sources);
    }

    /** Adds what may be wanted of a stretch whose keys lie between two known ones. */
    private void bisect(long start, @Nullable Object least, long end, @Nullable Object most) {
      long intervals = wanted.countWithin(least, most);
      if (intervals == 0) {
        return;
      }
      boolean dense =
          end - start <= intervals * Thresholds.ORDERED_STRETCH_BYTES / 4
              || wanted.coversAll(least, most);
      Piece probe = dense ? null : rowNear((start + end) >>> 1, end);
      if (probe == null) {
        int last = ranges.size() - 1;
        boolean adjoins = last >= 0 && ranges.get(last).limit() == start;
        ranges.add(new Range(adjoins ? ranges.remove(last).start() : start, end));
        return;
      }
      Object middle = key.values(table.members(probe, 0, 1, false, run)).get(0);
      search.requireOrder(least, middle);
      search.requireOrder(middle, most);
      bisect(start, least, probe.start(), middle);
      bisect(probe.start(), middle, end, most);
    }

    /** A piece whose first row lies at or soon after a position, if there is one before the end. */
    private @Nullable Piece rowNear(long position, long end) {
      for (long reach = 128;
          position + reach < end && reach < Thresholds.TEXT_MORSEL_BYTES;
          reach *= 8) {
        Piece piece = table.readNear(position, position + reach, evidence);
        if (piece.flaw() != null || piece.spansLines()) {
          return null; // This may be inside a quoted field; reading the whole stretch will tell.
        } else if (piece.rows() > 0) {
          table.check(piece);
          return piece;
        }
      }
      return null;
    }
  }
}
