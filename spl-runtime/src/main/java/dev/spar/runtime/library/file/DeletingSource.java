package dev.spar.runtime.library.file;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.exec.Task;
import dev.spar.core.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The option {@code @x}: deletes a file when its reader is done, unless reading it failed. */
public final class DeletingSource implements Source {
  private final Source rows;
  private final DataFile file;
  private final Path path;

  public DeletingSource(Source rows, DataFile file) {
    this.rows = rows;
    this.file = file;
    path = file.writable();
  }

  @Override
  public Operator scan(Execution run) {
    Operator input = rows.scan(run);
    AtomicBoolean keeps = new AtomicBoolean();
    return Operators.of(
        () -> {
          Task task = watching(input::next, keeps);
          return task == null ? null : () -> watching(task::compute, keeps);
        },
        () -> {
          input.close();
          if (!keeps.getAndSet(true)) {
            discard();
          }
        });
  }

  private static <T> @Nullable T watching(Supplier<@Nullable T> work, AtomicBoolean failed) {
    try {
      return work.get();
    } catch (SplException e) {
      failed.set(true);
      throw e;
    }
  }

  @Override
  public void discard() {
    try {
      if (!file.job().isExplaining()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      throw file.cannotWrite(e);
    }
  }

  @Override
  public boolean isRepeatable() {
    return false;
  }

  @Override
  public Source withFields(List<String> names) {
    return new DeletingSource(rows.withFields(names), file);
  }

  @Override
  public String describe() {
    return rows.describe();
  }

  @Override
  public long estimatedRows() {
    return rows.estimatedRows();
  }

  @Override
  public List<String> fields() {
    return rows.fields();
  }
}
