package dev.spar.core.plan;

import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Shape;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Pull;
import dev.spar.core.exec.Task;
import dev.spar.core.expr.Context;
import dev.spar.core.job.Memory;
import dev.spar.core.source.Source;
import dev.spar.core.spill.SpillFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a plan that several parts of a query read. The plan runs once in each run, when the
 * first of them asks, and what memory cannot hold goes to disk. Each reader gets records of its
 * own.
 */
public final class Spool implements Source {
  private final Plan plan;
  private final Shape shape;
  private final Context context;
  private @Nullable Contents contents;

  /**
   * @param plan a pure one that yields records with these fields
   */
  public Spool(Plan plan, List<String> fields, Context context) {
    this.plan = plan;
    this.shape = Shape.of(fields);
    this.context = context;
  }

  @Override
  public synchronized Operator scan(Execution run) {
    if (contents == null || contents.run != run || contents.readers == 0) {
      contents = new Contents(run);
    }
    Contents shared = contents;
    shared.readers++;
    int[] next = {0};
    return Operators.of(() -> shared.batch(next[0]++), shared::release);
  }

  @Override
  public String describe() {
    return "spool";
  }

  @Override
  public long estimatedRows() {
    return plan.sourceRows();
  }

  @Override
  public List<String> fields() {
    return shape.names();
  }

  private final class Contents {
    private final Execution run;
    private final Memory.Reservation memory;
    private final SpillFile file;
    private final List<Task> batches = new ArrayList<>();
    private boolean filled;
    private int readers;

    Contents(Execution run) {
      this.run = run;
      memory = run.job().memory().reservation();
      file = new SpillFile(run);
    }

    synchronized @Nullable Task batch(int number) {
      if (!filled) {
        filled = true;
        try (Pull<Batch> input = run.read(Plans.open(Plans.optimised(plan, context, true), run))) {
          for (Batch batch = input.next(); batch != null; batch = input.next()) {
            batches.add(stored(Columns.fields(batch.column(), shape), batch.size()));
          }
        }
      }
      return number < batches.size() ? batches.get(number) : null;
    }

    private Task stored(Column[] columns, int size) {
      if (memory.tryGrow(
          Arrays.stream(columns).mapToLong(column -> column.share().bytes()).sum())) {
        return () -> Batch.of(run.table(shape, columns.clone(), size));
      }
      int block = file.write(columns);
      return () -> Batch.of(run.table(shape, file.read(block), size));
    }

    synchronized void release() {
      if (--readers == 0) {
        batches.clear();
        memory.close();
        file.close();
      }
    }
  }
}
