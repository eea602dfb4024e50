package dev.spar.api;

import dev.spar.core.job.Job;
import dev.spar.core.stream.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a script returned. It needs closing only if it holds {@link Rows} that are not read to the
 * end.
 */
public final class Result implements AutoCloseable {
  final Job job;
  private final boolean endsJob;
  private final List<@Nullable Object> values = new ArrayList<>(1);
  private final Set<Cursor> openCursors;

  Result(Job job, List<@Nullable Object> returned, boolean endsJob, boolean withInstants) {
    this.job = job;
    this.endsJob = endsJob;
    Viewer viewer = new Viewer(this, job::zone, withInstants);
    for (Object value : returned) {
      values.add(viewer.view(value));
    }
    openCursors = HeldCursors.in(returned);
    if (openCursors.isEmpty()) {
      close();
    }
  }

  /** Each returned value. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(values);
  }

  /** The one returned value; a list if there are several, null if none. */
  public @Nullable Object value() {
    return values.size() == 1 ? values.get(0) : values.isEmpty() ? null : values();
  }

  /** One of the returned values, from 0, as rows and columns. */
  public Tabulation tabulate(int position) {
    return SparException.guard(() -> new Tabulation(values.get(position), job));
  }

  synchronized void cursorClosed(Cursor cursor) {
    if (openCursors.remove(cursor) && openCursors.isEmpty()) {
      close();
    }
  }

  /** Ends the job: closes its cursors and connections, and deletes its temporary files. */
  @Override
  public void close() {
    try {
      if (endsJob) {
        job.finish();
      }
    } catch (RuntimeException e) {
      throw SparException.of(e);
    }
  }
}
