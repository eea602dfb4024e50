package dev.spar.api;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.job.Job;
import dev.spar.core.stream.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a script returned. It needs closing only if it holds {@link Rows} that are not read to the
 * end.
 */
public final class Result implements AutoCloseable {
  final Job job;
  private final boolean endsJob;
  private final List<@Nullable Object> values = new ArrayList<>(1);
  private int openCursors;

  Result(Job job, List<@Nullable Object> returned, boolean endsJob) {
    this.job = job;
    this.endsJob = endsJob;
    for (Object value : returned) {
      values.add(JavaValues.toJava(value, this));
      openCursors += cursorsIn(value);
    }
    if (openCursors == 0) {
      close();
    }
  }

  /** A cursor, or the members of a sequence of cursors. */
  private static int cursorsIn(@Nullable Object value) {
    int count = value instanceof Cursor ? 1 : 0;
    if (value instanceof Seq members && members.column().mayHold(Type.OTHER)) {
      for (Object member : members) {
        count += member instanceof Cursor ? 1 : 0;
      }
    }
    return count;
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

  synchronized void cursorClosed() {
    if (--openCursors == 0) {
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
