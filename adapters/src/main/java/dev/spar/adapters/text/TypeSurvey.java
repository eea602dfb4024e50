package dev.spar.adapters.text;

import dev.spar.core.value.Formats;
import dev.spar.core.value.Memo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What all the values of a file's columns show. A job keeps it while the file stays the same, so
 * that its segments, cursors and searches share one pass. Synchronise on it to make that pass.
 */
final class TypeSurvey {

  private final Map<TextColumn, TypeEvidence> columns = new ConcurrentHashMap<>();

  private static final class OfJob {
    final Memo<List<Object>, TypeSurvey> files = new Memo<>(key -> new TypeSurvey());
  }

  private TypeSurvey() {}

  /** A new one, unless the text is a file that is known to be unchanged. */
  static TypeSurvey of(TextBytes text, TextLayout layout, TextOptions options) {
    Object version = text.version;
    if (version == null) {
      return new TypeSurvey();
    }
    return text.file
        .job()
        .service(OfJob.class, OfJob::new)
        .files
        .get(
            List.of(
                version,
                text.file.charset(),
                layout.dialect().separator(),
                layout.dialect().csv(),
                options,
                text.file.rules(),
                List.of(Formats.date(), Formats.time(), Formats.datetime())));
  }

  @Nullable TypeEvidence of(TextColumn column) {
    return columns.get(column);
  }

  void add(TextColumn column, TypeEvidence all) {
    columns.put(column, all);
  }
}
