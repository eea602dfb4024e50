package dev.spar.adapters.dataset;

import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.FieldUnion;
import dev.spar.adapters.file.TableFormat;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads files whose values have types of their own, through their format's sources. */
public final class FormatFileSet implements FileSetReader {
  private final FileSet set;
  private final TableFormat format;
  private final TableFormat.Read read;
  private final Map<Integer, List<String>> names = new ConcurrentHashMap<>();

  /**
   * @param part the sheet that the script gave
   */
  public FormatFileSet(FileSet set, TableFormat format, boolean titles, @Nullable Object part) {
    this.set = set;
    this.format = format;
    read = new TableFormat.Read(titles, List.of(), part);
  }

  /** The source is not kept, since it may hold all that it parsed to learn its fields. */
  @Override
  public Header header(int file) {
    Source source = format.table(set.files().get(file), read);
    List<String> fields = source.fields();
    if (fields.isEmpty()) {
      fields = namesInRows(source, set.files().get(file));
    }
    names.put(file, fields);
    return new Header(fields, source.estimatedRows(), source.statistics());
  }

  private static List<String> namesInRows(Source source, DataFile file) {
    Execution run = new Execution(file.job());
    Shape all = Shape.of();
    try (Pull<Batch> batches = run.read(source.scan(run))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        if ((batch.column().types() & ~(Type.RECORD.bit() | Type.NULL.bit())) != 0
            && batch.size() > 0) {
          throw SplException.typeMismatch(file.name() + " holds values that are not records");
        }
        for (Shape shape :
            ColumnarRows.shapesOf(batch.column().gather(Columns.present(batch.column())))) {
          all = FieldUnion.of(all, shape);
        }
      }
    }
    return all.names();
  }

  @Override
  public Scan scan(Shape stored, List<String> wanted, Execution whole) {
    return (file, ranges, run) -> {
      List<String> own = Objects.requireNonNull(names.get(file));
      if (own.isEmpty()) {
        return Operators.scan(null, 1);
      }
      // One field is read in any case, to count the rows.
      List<String> kept = own.stream().filter(wanted::contains).toList();
      Source source = format.table(set.files().get(file), read);
      for (KeyRange range : ranges) {
        source = source.within(range);
      }
      return source.withFields(kept.isEmpty() ? own.subList(0, 1) : kept).scan(run);
    };
  }
}
