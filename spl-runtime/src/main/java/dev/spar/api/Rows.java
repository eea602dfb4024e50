package dev.spar.api;

import dev.spar.core.data.Seq;
import dev.spar.core.stream.Cursor;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A cursor, as Java sees it. It closes itself at its end, and after a failure. */
public final class Rows implements Iterator<@Nullable Object>, AutoCloseable {
  final Cursor cursor;
  final Viewer viewer;
  private Seq batch = Seq.empty();
  private int next;
  private boolean closed;

  Rows(Cursor cursor, Viewer viewer) {
    this.cursor = cursor;
    this.viewer = viewer;
  }

  @Override
  public boolean hasNext() {
    if (next == batch.size() && !closed) {
      Seq fetched;
      try {
        fetched = cursor.fetchBatch();
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
        close();
        throw SparException.of(e);
      }
      batch = fetched == null ? Seq.empty() : fetched;
      next = 0;
      if (fetched == null) {
        close();
      }
    }
    return next < batch.size();
  }

  @Override
  public @Nullable Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return viewer.view(batch.get(next++));
  }

  /** If it has no member, it closes and gives an empty sequence that may know their fields. */
  @Nullable Seq emptyResult() {
    Seq none = next < batch.size() || closed ? null : cursor.ifEmpty();
    if (none != null) {
      close();
    }
    return none;
  }

  /** As many of the next members as come cheaply; null at the end. */
  public @Nullable Members nextBatch() {
    if (!hasNext()) {
      return null;
    }
    Seq rest =
        next == 0 ? batch : Seq.table(batch.home(), batch.column().slice(next, batch.size()));
    next = batch.size();
    return new Members(rest, viewer);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      cursor.close();
      Result result = viewer.result();
      if (result != null) {
        result.cursorClosed(cursor);
      }
    }
  }
}
