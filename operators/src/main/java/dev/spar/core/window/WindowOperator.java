package dev.spar.core.window;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.key.Codes;
import dev.spar.core.key.KeyHashes;
import dev.spar.core.key.KeyKinds;
import dev.spar.core.key.KeyTable;
import dev.spar.core.loop.Loops;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.sort.Direction;
import dev.spar.core.sort.ExternalSort;
import dev.spar.core.sort.KeyedRange;
import dev.spar.core.sort.Ordering;
import dev.spar.core.spill.ColumnBuffer;
import dev.spar.core.spill.MemoryShare;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Windowed}. Its rows are columns: the step's expressions, then the copied fields. If
 * they fit in memory they are one page. Otherwise an external sort puts them into pages in a file,
 * and another restores their order.
 */
final class WindowOperator implements AutoCloseable {
  /** The sort's arrays, the runs of partitions and peers, and the order both ways. */
  private static final int WORKING_BYTES_A_ROW = 56;

  private record Block(Column[] columns, int size) {}

  private final Windowed step;
  private final Execution run;
  private final List<MemberExpr> expressions;
  private final int keyCount;
  private final int width;
  private final Shape shape;
  private final MemoryShare memory;
  private final SortedRows sorted;
  private @Nullable ExternalSort byKeys;
  private @Nullable ExternalSort byNumber;
  private long spilledRows;

  WindowOperator(Windowed step, Execution run) {
    this.step = step;
    this.run = run;
    expressions = step.expressions();
    keyCount = step.partition().size() + step.order().size();
    width = expressions.size() + step.copied().size();
    shape =
        Shape.of(
            Stream.concat(
                    step.copied().names().stream(), step.calls().stream().map(WindowCall::name))
                .toList());
    memory = new MemoryShare(run.job());
    sorted = new SortedRows(step, run);
  }

  Operator start(Operator input) {
    try (Pull<Block> blocks = Loops.each(input, run, step.traits(), this::evaluate)) {
      ColumnBuffer held = new ColumnBuffer(width, run);
      Block block = blocks.next();
      if (block == null) {
        return Operators.scan(null, 1);
      }
      for (; block != null; block = blocks.next()) {
        held.add(block.columns, block.size);
        // The rows as they came, in one piece, and sorted.
        if (byKeys != null
            || !memory.fits(
                3 * held.bytes()
                    + (WORKING_BYTES_A_ROW + 16L * step.calls().size()) * held.rows())) {
          memory.close();
          held.drainInto(this::spill);
        }
      }
      return byKeys == null ? inMemory(held.rows(), held.drain()) : fromFile(byKeys);
    } catch (RuntimeException failure) {
      close(); // The script may catch the error and run on for long.
      throw failure;
    }
  }

  private Block evaluate(Batch batch) {
    Column[] columns = Arrays.copyOf(Loops.values(batch, expressions), width);
    Column[] fields = Columns.fields(batch.column(), step.copied());
    System.arraycopy(fields, 0, columns, expressions.size(), fields.length);
    return new Block(columns, batch.size());
  }

  /** The order of so many leading columns that bring partitions together, and then the window's. */
  private Ordering orderingAfter(int leading) {
    Direction[] directions = new Direction[leading + step.order().size()];
    Arrays.setAll(
        directions,
        key -> key < leading ? Direction.ASCENDING : step.order().get(key - leading).direction());
    return Ordering.of(directions);
  }

  /** A leading column, and then a range of others. */
  private static Column[] keys(Column leading, Column[] columns, int from, int to) {
    Column[] keys = new Column[1 + to - from];
    keys[0] = leading;
    System.arraycopy(columns, from, keys, 1, to - from);
    return keys;
  }

  private Operator inMemory(int size, Column[] columns) {
    int parts = step.partition().size();
    int[] ids = new KeyTable(parts, true).add(columns, size, run);
    int[] order =
        orderingAfter(1)
            .sort(
                Codes.sortable(keys(WordColumn.ofInts(ids, 0), columns, parts, keyCount)),
                size,
                run.job());
    int[] positions = new int[size];
    for (int position = 0; position < size; position++) {
      positions[order[position]] = position;
    }
    Column[] values = new Column[step.calls().size()];
    Arrays.fill(values, Column.empty().share());
    if (size > 0) {
      sorted.hold(gathered(Arrays.copyOf(columns, expressions.size()), order), size);
      List<WindowFunction> functions = functions();
      Arrays.setAll(values, call -> functions.get(call).next(0, size).gather(positions));
    }
    sorted.close();
    Seq all = records(columns, values, size);
    memory.fits(Objects.requireNonNull(all.home()).bytes());
    return Operators.scan(all, run.batchRows());
  }

  /** Each column on a thread of its own, and once if it is there twice. */
  private Column[] gathered(Column[] columns, int[] order) {
    List<Column> distinct = Arrays.stream(columns).distinct().toList();
    Column[] copies = new Column[distinct.size()];
    run.job().inParallel(copies.length, i -> copies[i] = distinct.get(i).gather(order));
    return Arrays.stream(columns)
        .map(column -> copies[distinct.indexOf(column)])
        .toArray(Column[]::new);
  }

  private List<WindowFunction> functions() {
    List<WindowFunction> functions = new ArrayList<>();
    int first = keyCount;
    for (WindowCall call : step.calls()) {
      functions.add(new WindowFunction(call, sorted, first, run));
      first += call.inputs().size();
    }
    return functions;
  }

  private Seq records(Column[] columns, Column[] values, int size) {
    Column[] fields = Arrays.copyOfRange(columns, expressions.size(), width + values.length);
    System.arraycopy(values, 0, fields, step.copied().size(), values.length);
    return run.table(shape, fields, size);
  }

  /** The keys of different partitions need not be comparable, so their hash leads. */
  private void spill(Column[] columns, int size) {
    int parts = step.partition().size();
    byKeys =
        byKeys != null ? byKeys : new ExternalSort(orderingAfter(1 + parts), new KeyKinds(), run);
    Column[] numbered = Arrays.copyOf(columns, width + 1);
    numbered[width] = Seq.counting(spilledRows, size, 1).column();
    spilledRows += size;
    Column hashes = new WordColumn(Type.LONG, KeyHashes.of(Arrays.copyOf(columns, parts), size, 0));
    byKeys.add(KeyedRange.ofFields(numbered, keys(hashes, columns, 0, keyCount), run));
  }

  private Operator fromFile(ExternalSort rows) {
    ColumnBuffer page = new ColumnBuffer(width + 1, run);
    long pageBytes = run.job().memory().limit() / (4 * SortedRows.CACHED_PAGES);
    try (Pull<Column[]> blocks = run.read(rows, batch -> KeyedRange.fieldsOf(batch.column()))) {
      for (Column[] block = blocks.next(); block != null; block = blocks.next()) {
        page.add(block, block[0].size());
        if (page.rows() >= run.batchRows() || page.bytes() > pageBytes) {
          sorted.write(page.drain());
        }
      }
    }
    if (page.rows() > 0) {
      sorted.write(page.drain());
    }
    ExternalSort results = new ExternalSort(Ordering.ASCENDING, null, run);
    byNumber = results;
    List<WindowFunction> functions = functions();
    for (int from = 0, to; from < sorted.size(); from = to) {
      Column[] columns = sorted.pageAt(from);
      to = from + columns[0].size();
      Column[] values = new Column[functions.size()];
      for (int call = 0; call < values.length; call++) {
        values[call] = functions.get(call).next(from, to);
      }
      results.add(
          new KeyedRange(
              records(columns, values, to - from).column(), new Column[] {columns[width]}));
    }
    sorted.close();
    return results;
  }

  @Override
  public void close() {
    try (memory;
        sorted;
        ExternalSort first = byKeys) {
      if (byNumber != null) {
        byNumber.close();
      }
    }
  }
}
