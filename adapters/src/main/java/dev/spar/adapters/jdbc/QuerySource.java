package dev.spar.adapters.jdbc;

import dev.spar.adapters.jdbc.ResultReader.Chunk;
import dev.spar.core.data.Column;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Task;
import dev.spar.core.source.Source;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, streamed.
 *
 * @param command the SQL to send for it
 * @param only the fields to yield; null for all
 * @param named if there are any, the first columns are read as these, and the rest ignored
 * @param unwraps whether a result of one column yields values, not records
 */
public record QuerySource(
    Query query,
    BoundStatement command,
    @Nullable Set<String> only,
    List<Named> named,
    boolean unwraps)
    implements Source {
  /** A column's field, and the type to read it as; {@code OTHER} leaves that to the database. */
  public record Named(String field, Type type) {}

  /** Nobody knows before it runs, and guessing low would keep the planner away. */
  private static final long ASSUMED_ROWS = 1_000_000;

  public QuerySource(Query query, boolean unwraps) {
    this(query, query.command(), null, List.of(), unwraps);
  }

  @Override
  public Operator scan(Execution run) {
    return new Operator() {
      private @Nullable OpenResult result;
      private boolean yielded;
      private boolean closed;

      @Override
      public @Nullable Task next() {
        if (closed) {
          return null;
        }
        OpenResult open = result == null ? query.open(command, only, named) : result;
        result = open;
        Chunk chunk = open.next();
        if (chunk == null || (yielded && chunk.size() == 0)) {
          close();
          return null;
        }
        yielded = true;
        return Batch.of(members(open.shape(), chunk, run));
      }

      @Override
      public void close() {
        if (!closed) {
          closed = true;
          if (result != null) {
            result.close();
          }
          query.release();
        }
      }
    };
  }

  private Seq members(Shape read, Chunk chunk, Execution run) {
    if (unwraps && read.size() == 1) {
      return new Seq(chunk.columns().get(0));
    }
    Column[] columns =
        IntStream.range(0, read.size())
            .filter(field -> only == null || only.contains(read.name(field)))
            .mapToObj(chunk.columns()::get)
            .toArray(Column[]::new);
    return run.table(columns.length == read.size() ? read : read.only(only), columns, chunk.size());
  }

  @Override
  public String describe() {
    return query.database() + ": " + command;
  }

  @Override
  public long estimatedRows() {
    return ASSUMED_ROWS;
  }

  @Override
  public List<String> fields() {
    if (unwraps) {
      return List.of();
    }
    return query.columns().stream()
        .map(Query.Described::field)
        .filter(field -> only == null || only.contains(field))
        .toList();
  }

  @Override
  public QuerySource withFields(List<String> names) {
    return fields().isEmpty()
        ? this
        : new QuerySource(query, command, Set.copyOf(names), named, false);
  }

  @Override
  public boolean maySample() {
    return false;
  }

  @Override
  public boolean isRepeatable() {
    return query.isRepeatable();
  }

  @Override
  public void discard() {
    query.release();
  }
}
