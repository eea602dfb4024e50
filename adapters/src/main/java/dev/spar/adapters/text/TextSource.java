package dev.spar.adapters.text;

import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.file.Divisible;
import dev.spar.adapters.table.Reported;
import dev.spar.adapters.table.SkippedRows;
import dev.spar.adapters.table.TableHeader;
import dev.spar.adapters.text.MorselScan.Range;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.source.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited text, or of one segment of it. */
public final class TextSource implements Divisible, Reported {
  private final TextAccess access;
  private final int segment;
  private final int segments;
  private final @Nullable List<String> kept;

  /** What the surveys of all the segments have found, if other machines made them. */
  private List<Object> surveys = List.of();

  private record Findings(Map<TextColumn, TypeEvidence> columns) {}

  /**
   * @param segment which of {@code segments} runs of rows to read, from 1
   */
  public TextSource(TextRequest request, int segment, int segments) {
    this(new TextAccess(request), segment, segments, null);
  }

  public TextSource(TextRequest request) {
    this(request, 1, 1);
  }

  /** Tells it the file's length, if that has just been seen, so that an estimate need not look. */
  public TextSource expecting(long bytes) {
    access.expect(bytes);
    return this;
  }

  private TextSource(TextAccess access, int segment, int segments, @Nullable List<String> kept) {
    this.access = access;
    this.segment = segment;
    this.segments = segments;
    this.kept = kept;
  }

  @Override
  public Operator scan(Execution run) {

    return access.scan(
        (text, layout, listed) -> {
          boolean bare = isBare(listed);
          List<TextColumn> columns = TextAccess.narrow(listed, bare ? null : kept);
          TextTable table = new TextTable(text, layout, columns, access);
          Range range = range(table, segment, segments);
          if (!surveys.isEmpty()) {
            Map<TextColumn, TypeEvidence> all = new HashMap<>();
            for (Object found : surveys) {
              ((Findings) found)
                  .columns.forEach((column, own) -> all.merge(column, own, TypeEvidence::and));
            }
            table.remember(List.copyOf(all.keySet()), List.copyOf(all.values()));
          }
          if (segments == 1 && table.needsSurvey() && access.trustsSamples()) {
            MorselScan bySample = new MorselScan(table, table.sampled, List.of(range), bare, run);
            if (run.tryGuess(bySample::verify)) {
              return bySample;
            }
          }
          return new MorselScan(table, table.survey(), List.of(range), bare, run);
        });
  }

  @Override
  public List<Remark> remarks() {
    try (TextBytes text = TextBytes.open(access.request.file())) {
      TextLayout layout = access.request.layoutOf(text);
      String separator = layout.dialect().separator();
      List<Remark> remarks = new ArrayList<>();
      remarks.add(new Remark(null, "separator", separator.equals("\t") ? "tab" : separator));
      TableHeader header = layout.header();
      TextBody body = layout.body();
      SkippedRows below = new SkippedRows();
      if (body != null) {
        body.listSkipped(below);
      }
      if (header != null) {
        remarks.addAll(below.remarks(header, body != null, text::line));
      }
      return remarks;
    }
  }

  @Override
  public int mostSplits() {
    DataFile file = access.request.file();
    if (segments > 1
        || !file.isLocal()
        || file.isCompressed()
        || file.estimatedBytes() == 0
        || fields().isEmpty()) {
      return 0;
    }
    try (TextBytes text = TextBytes.open(file)) {
      return text instanceof StoredBytes ? Integer.MAX_VALUE : 0;
    }
  }

  @Override
  public List<DataFile> files(int split, int count) {
    return List.of(access.request.file());
  }

  @Override
  public boolean needsSurvey() {
    return onTable(table -> !table.unsettled().isEmpty());
  }

  @Override
  public Object survey(int split, int count, Execution run) {
    return new Findings(onTable(table -> table.survey(range(table, split + 1, count))));
  }

  @Override
  public Source split(int split, int count, List<Object> found) {
    TextSource part = new TextSource(access, split + 1, count, kept);
    part.surveys = found;
    return part;
  }

  private <T> T onTable(Function<TextTable, T> reader) {
    try (TextBytes text = TextBytes.open(access.request.file())) {
      TextLayout layout = access.request.layoutOf(text);
      return reader.apply(
          new TextTable(
              text, layout, TextAccess.narrow(access.request.columnsIn(layout), kept), access));
    }
  }

  private static Range range(TextTable table, int segment, int segments) {
    return new Range(
        table.rowStart(cut(table, segment - 1, segments)), cut(table, segment, segments));
  }

  private static long cut(TextTable table, int after, int segments) {
    if (after == 0 || after == segments) {
      return after == 0 ? 0 : Long.MAX_VALUE;
    }
    long start = table.layout.rowsStart();
    return start + (long) ((double) (table.text.size() - start) * after / segments);
  }

  private boolean isBare(List<TextColumn> listed) {
    return options().sequences() || (options().values() && listed.size() == 1);
  }

  private TextOptions options() {
    return access.request.options();
  }

  @Override
  public List<String> fields() {
    List<TextColumn> listed = access.peekColumns();
    return isBare(listed) ? List.of() : TextColumn.names(TextAccess.narrow(listed, kept));
  }

  @Override
  public Source withFields(List<String> names) {
    boolean typesDropRows =
        options().dropsMisfits()
            && access.request.fields().stream().anyMatch(field -> field.type() != null);
    return typesDropRows ? this : new TextSource(access, segment, segments, List.copyOf(names));
  }

  @Override
  public long estimatedRows() {
    return access.estimatedRows() / segments;
  }

  @Override
  public String describe() {
    return access.request.file().name()
        + (segments == 1 ? "" : ", segment " + segment + " of " + segments);
  }
}
