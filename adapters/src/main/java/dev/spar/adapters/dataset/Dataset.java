package dev.spar.adapters.dataset;

import dev.spar.adapters.dataset.FileSetReader.Header;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a set of files: all that the files have, in the order in which they first appear,
 * and then those of their folders. A file's own column counts before a folder of the same name.
 */
final class Dataset {
  private static final Header UNREADABLE = new Header(List.of(), 0, Map.of());

  final FileSet set;
  final FileSetReader reader;

  /** The columns that files have. */
  final Shape stored;

  /** The columns of folders, and last that of the files' names. */
  private final Map<String, NameColumn> named = new LinkedHashMap<>();

  private final Header[] headers;

  /** Why a header could not be read. It matters only if the file's rows are needed. */
  private final @Nullable SplException[] failures;

  private final Map<String, Type> types = new HashMap<>();
  private final Map<String, FieldStatistics> statistics = new HashMap<>();
  private boolean addsFileName;

  /** Reads every file's header. */
  Dataset(FileSet set, FileSetReader reader) {
    this.set = set;
    this.reader = reader;
    headers = new Header[set.size()];
    failures = new SplException[set.size()];
    set.inParallel(this::readHeader);
    Set<String> names = new LinkedHashSet<>();
    for (Header header : headers) {
      names.addAll(header.names());
    }
    if (names.isEmpty()) {
      IntStream.range(0, set.size()).forEach(this::requireReadable);
    }
    stored = Shape.of(List.copyOf(names));
    addNameColumns();
    named.forEach((name, column) -> statistics.put(name, column.statistics()));
    names.forEach(this::unite);
  }

  private void readHeader(int file) {
    try {
      Header header = reader.header(file);
      if (Set.copyOf(header.names()).size() < header.names().size()) {
        throw new SplException(
            ErrorCode.BAD_DATA,
            "the columns of " + set.files().get(file) + " cannot be matched: their names repeat");
      }
      headers[file] = header;
    } catch (SplException e) {
      set.whole().job().checkCancelled();
      headers[file] = UNREADABLE;
      failures[file] = e;
    }
  }

  private void addNameColumns() {
    Map<String, @Nullable String[]> folders = new LinkedHashMap<>();
    for (int file = 0; file < set.size(); file++) {
      for (var folder : PartitionNames.in(set.files().get(file).name()).entrySet()) {
        folders.computeIfAbsent(folder.getKey(), key -> new String[set.size()])[file] =
            folder.getValue();
      }
    }
    folders.forEach(
        (key, texts) -> named.put(key, NameColumn.ofFolders(key, texts, reader.declaredType(key))));
    if (!has(DatasetSource.FILE_NAME)) {
      Object[] names = set.files().stream().map(DataFile::name).toArray();
      named.put(DatasetSource.FILE_NAME, new NameColumn(names, Type.STRING));
      addsFileName = true;
    }
  }

  private boolean has(String field) {
    return stored.indexOf(field) >= 0 || named.containsKey(field);
  }

  /** Finds a stored column's type, and sums up what the files say of it. */
  private void unite(String field) {
    Set<Type> seen = new HashSet<>();
    List<Object> bounds = new ArrayList<>();
    double rows = 0;
    double nulls = 0;
    double distinct = 0;
    for (int file = 0; file < set.size(); file++) {
      FieldStatistics own = statisticsIn(file, field);
      if (own == null) {
        statistics.remove(field);
        return;
      } else if (own.type() != Type.OTHER || (own.nulls() < 1 && rows(file) > 0)) {
        seen.add(own.type());
      }
      rows += (double) rows(file);
      nulls += own.nulls() * (double) rows(file);
      distinct = Math.max(distinct, own.distinct());
      Stream.of(own.least(), own.greatest()).filter(Objects::nonNull).forEach(bounds::add);
    }
    Type type = seen.stream().sorted().reduce(TypeUnion::of).orElse(Type.OTHER);
    boolean ordered = seen.size() == 1 && type.isScalar() && !bounds.isEmpty();
    types.put(field, seen.size() > 1 ? type : Type.OTHER);
    statistics.put(
        field,
        new FieldStatistics(
            seen.size() == 1 || TypeUnion.isCertain(type) ? type : Type.OTHER,
            distinct,
            ordered ? Collections.min(bounds, Values::compare) : null,
            ordered ? Collections.max(bounds, Values::compare) : null,
            nulls / Math.max(1, rows)));
  }

  /** Null if the file has the column, but says nothing of it. */
  private @Nullable FieldStatistics statisticsIn(int file, String field) {
    if (stores(file, field)) {
      return headers[file].statistics().get(field);
    }
    Object value = valueInName(file, field);
    return value == null
        ? new FieldStatistics(Type.OTHER, 0, null, null, 1)
        : new FieldStatistics(Type.of(value), 1, value, value, 0);
  }

  Shape shape(boolean withFileName) {
    Set<String> names = new LinkedHashSet<>(stored.names());
    names.addAll(named.keySet());
    if (addsFileName && !withFileName) {
      names.remove(DatasetSource.FILE_NAME);
    }
    return Shape.of(List.copyOf(names));
  }

  Map<String, FieldStatistics> statistics() {
    return Collections.unmodifiableMap(statistics);
  }

  /** The type to which a column's values are converted; {@link Type#OTHER} if they need not be. */
  Type unitedType(String field) {
    return types.getOrDefault(field, Type.OTHER);
  }

  boolean isPartitioned() {
    return named.size() > (addsFileName ? 1 : 0);
  }

  long rows(int file) {
    return headers[file].estimatedRows();
  }

  boolean stores(int file, String field) {
    return headers[file].names().contains(field);
  }

  /** What a column that the file lacks holds in each of its rows. */
  @Nullable Object valueInName(int file, String field) {
    NameColumn column = named.get(field);
    return column == null ? null : column.values()[file];
  }

  /** Whether by its name a file may have rows in a range. */
  boolean mayMeet(int file, KeyRange range) {
    NameColumn column = named.get(range.field());
    return column == null
        || stores(file, range.field())
        || unitedType(range.field()) == Type.STRING
        || column.mayBeIn(file, range);
  }

  void requireReadable(int file) {
    SplException failure = failures[file];
    if (failure != null) {
      throw failure;
    }
  }
}
