package dev.spar.adapters.text;

import dev.spar.core.error.SplException;
import dev.spar.core.exec.Operator;
import dev.spar.core.exec.Operators;
import dev.spar.core.job.Notices;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Opens a text for a source and for the narrower sources that the planner makes of it. */
final class TextAccess {
  /** Makes the stream of an open text that has rows or a header. */
  interface Scanner {
    Operator scan(TextBytes text, TextLayout layout, List<TextColumn> listed);
  }

  private static final int MOST_MISSES = 3;

  final TextRequest request;

  /** What scans found out too late about the types of columns, for the next scan. */
  private final Map<TextColumn, TypeEvidence> learned = new ConcurrentHashMap<>(2);

  /**
   * A text that was opened for its header, and that would be costly or impossible to open again.
   */
  private final AtomicReference<@Nullable TextBytes> parked = new AtomicReference<>();

  private transient volatile long estimatedRows;

  TextAccess(TextRequest request) {
    this.request = request;
  }

  void expect(long bytes) {
    estimatedRows = request.estimatedRows(bytes);
  }

  long estimatedRows() {
    if (estimatedRows == 0) {
      expect(request.file().estimatedBytes());
    }
    return estimatedRows;
  }

  /** Counts the samples that have misled a job, and so made a run start again. */
  private static final class Misses {
    final AtomicInteger count = new AtomicInteger();
  }

  /** A run over many files would otherwise start again for each of them. */
  boolean trustsSamples() {
    return request.file().job().service(Misses.class, Misses::new).count.get() < MOST_MISSES;
  }

  void learn(List<TextColumn> columns, List<TypeEvidence> found) {
    request.file().job().service(Misses.class, Misses::new).count.incrementAndGet();
    assume(columns, found);
  }

  /** Gives the next scan what other files have shown. */
  void assume(List<TextColumn> columns, List<TypeEvidence> found) {
    for (int i = 0; i < columns.size(); i++) {
      learned.merge(columns.get(i), found.get(i), TypeEvidence::and);
    }
  }

  /** It serves one scan only, since the file may be rewritten before a later one. */
  List<TypeEvidence> takeLearned(List<TextColumn> columns) {
    List<TypeEvidence> known = new ArrayList<>(columns.size());
    for (TextColumn column : columns) {
      known.add(
          learned.isEmpty() ? TypeEvidence.NONE : learned.getOrDefault(column, TypeEvidence.NONE));
    }
    learned.clear();
    return known;
  }

  /** The columns that are asked for; none if they cannot be told, for the scan will say why. */
  List<TextColumn> peekColumns() {
    try {
      TextBytes text = open();
      try {
        return request.columnsIn(request.layoutOf(text));
      } finally {
        if (text instanceof StoredBytes || !parked.compareAndSet(null, text)) {
          text.close();
        }
      }
    } catch (SplException e) {
      return List.of();
    }
  }

  /** A stream that opens the text at its first read. An empty file stands for null. */
  Operator scan(Scanner scanner) {
    return Operators.holding(
        this::open,
        text -> {
          TextLayout layout = request.layoutOf(text);
          List<TextColumn> listed = request.columnsIn(layout);
          if (text.file.isLocal() && !text.file.isCompressed() && text.clamp(1) == 0) {
            Notices.give(
                text.file.job(), text.file.name() + " is empty: it has no columns and no rows");
          }
          return listed.isEmpty() ? Operators.scan(null, 1) : scanner.scan(text, layout, listed);
        },
        TextBytes::close);
  }

  private TextBytes open() {
    TextBytes waiting = parked.getAndSet(null);
    return waiting != null ? waiting : TextBytes.open(request.file());
  }

  /** The listed columns that have one of these names; all of them if there is no such limit. */
  static List<TextColumn> narrow(List<TextColumn> listed, @Nullable List<String> kept) {
    List<TextColumn> columns = new ArrayList<>(listed);
    if (kept != null) {
      columns.removeIf(column -> !kept.contains(column.name()));
    }
    return columns;
  }
}
