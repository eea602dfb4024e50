package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.parquet.Narrowing;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.ScanFilter;
import dev.spar.core.source.Source;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fields of a composite table, or of the tables that it is attached to, as of the first read.
 *
 * @param shape the fields, with the table's key if they include it
 * @param index the index to read instead of the table, if any
 */
record CtxSource(CompositeTable table, Shape shape, Narrowing narrowing, @Nullable String index)
    implements Source {
  @Override
  public Operator scan(Execution run) {
    return FileBytes.scan(table.file(), file -> scan(file, table.line(file), run));
  }

  private Operator scan(FileBytes file, List<Table> line, Execution run) {
    Table own = line.get(line.size() - 1);
    List<String> stored = own.shape().names();
    if (line.size() == 1 || stored.containsAll(shape.names())) {
      return scan(file, own, shape, run);
    }
    Shape read = Inheritance.ownFields(line, shape.names());
    Operator rows = scan(file, own, read, run);
    return Operators.map(
        rows,
        batch ->
            Inheritance.complete(ColumnarRows.of(batch), read, shape.names(), line, file)
                .toBatch(shape, run));
  }

  private Operator scan(FileBytes file, Table own, Shape fields, Execution run) {
    for (Derived derived : own.derived()) {
      if (derived.kind() == Derived.Kind.INDEX && derived.name().equals(index)) {
        return Indexes.scan(derived, own, file, fields, narrowing, run);
      }
    }
    return own.rows().scan(file, fields, narrowing, run);
  }

  @Override
  public String describe() {
    return "ctx " + table + (index == null ? "" : " by index " + index) + " " + shape + narrowing;
  }

  @Override
  public long estimatedRows() {
    return table.current().rows().data().rows() / narrowing.segments();
  }

  @Override
  public Map<String, FieldStatistics> statistics() {
    return table.current().rows().data().statistics(table.file().job().zone());
  }

  @Override
  public List<String> fields() {
    return shape.names();
  }

  @Override
  public Source withFields(List<String> names) {
    List<String> kept = shape.names().stream().filter(names::contains).toList();
    return new CtxSource(table, keyed(kept, kept, keyNames()), narrowing, index);
  }

  private List<String> keyNames() {
    return Arrays.stream(shape.key()).mapToObj(shape::name).toList();
  }

  /** Fields under new names, with a key if all the key's fields are among them. */
  static Shape keyed(List<String> stored, List<String> names, List<String> key) {
    return stored.containsAll(key)
        ? Shape.of(names).withKey(key.stream().mapToInt(stored::indexOf).toArray())
        : Shape.of(names);
  }

  @Override
  public Source within(KeyRange range) {
    return new CtxSource(table, shape, narrowing.within(List.of(range)), index);
  }

  @Override
  public boolean canFilter() {
    return index == null
        && narrowing.scanFilter() == null
        && table.current().shape().names().containsAll(shape.names());
  }

  @Override
  public Source withFilter(ScanFilter scanFilter) {
    return new CtxSource(table, shape, narrowing.withFilter(scanFilter), index);
  }

  @Override
  public List<String> order() {
    return index != null
        ? List.of()
        : table.current().keyNames().stream().takeWhile(shape.names()::contains).toList();
  }
}
