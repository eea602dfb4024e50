package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.parquet.Output;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.FieldName;
import dev.spar.core.value.Opaque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An open composite table, or one attached to it. It holds no file open: each read takes the
 * version that is current when it starts, and each change is on disk when it returns. That of a
 * file group stands for the tables of all its zones, and has the definition of the first.
 */
public final class CompositeTable implements Opaque {
  /** A version, and the pointer that it was found by. */
  private record Known(Pointer pointer, Table main) {}

  private final DataFile file;
  private final List<String> path;
  private volatile @Nullable Known known;

  /** Null for a single file. It grows when rows are appended to new zones. */
  private final AtomicReference<@Nullable FileGroup> group;

  private CompositeTable(
      DataFile file, List<String> path, AtomicReference<@Nullable FileGroup> group) {
    this.file = file;
    this.path = path;
    this.group = group;
  }

  /** Without looking at the file. */
  static CompositeTable of(DataFile file) {
    return new CompositeTable(file, List.of(), new AtomicReference<>());
  }

  public static CompositeTable open(DataFile file) {
    CompositeTable table = of(file);
    table.current();
    return table;
  }

  public static CompositeTable open(FileGroup files) {
    CompositeTable table = of(files);
    Shape shape = table.current().shape();
    for (CompositeTable zone : table.zones()) {
      if (!zone.current().shape().equals(shape)) {
        throw new SplException(
            ErrorCode.BAD_DATA, zone + " does not have the columns and the key of " + table.file);
      }
    }
    return table;
  }

  private static CompositeTable of(FileGroup files) {
    return new CompositeTable(
        files.file(files.zones().get(0)), List.of(), new AtomicReference<>(files));
  }

  /**
   * What a script says of a new table.
   *
   * @param columns the key's are marked, and come first
   * @param zone the text of the zone expression
   */
  public record Definition(List<FieldName> columns, @Nullable String zone, boolean segmented) {
    private Table table() {
      Map<String, String> properties = new HashMap<>();
      if (zone != null) {
        properties.put(Table.ZONE, zone);
      }
      if (segmented) {
        properties.put(Table.SEGMENTED, "");
      }
      return define("", List.of(), columns).withProperties(properties);
    }
  }

  public static CompositeTable create(DataFile file, Definition definition, boolean overwrites) {
    Transaction.create(file, overwrites, out -> definition.table());
    return of(file);
  }

  public static CompositeTable create(FileGroup files, Definition definition, boolean overwrites) {
    Transaction.run(
        files.zones(),
        files::file,
        (zone, each) -> each.create(overwrites, out -> definition.table()));
    return of(files);
  }

  /** Replaces another file by an empty table of this one's definition. */
  public CompositeTable createLike(DataFile other) {
    if (zones().stream().anyMatch(zone -> zone.file.readable().equals(other.readable()))) {
      throw SplException.badArgument(
          "create would empty " + other + ", which is the table's own file");
    }
    Table empty = current().emptied();
    Transaction.create(other, true, out -> empty);
    return of(other);
  }

  /** Replaces a file by one with the same rows, from all zones in key order. */
  public void copyTo(DataFile other, Location location, Context context) {
    if (group() == null) {
      Transaction.copy(this, other);
    } else {
      Zones.deal(this, List.of(1), zone -> other, null, location, context);
    }
  }

  public @Nullable FileGroup group() {
    return group.get();
  }

  void include(Collection<Integer> zones) {
    group.updateAndGet(files -> Objects.requireNonNull(files).including(zones));
  }

  /** The table of each file. */
  List<CompositeTable> zones() {
    FileGroup files = group();
    return files == null
        ? List.of(this)
        : files.zones().stream().map(zone -> in(files.file(zone))).toList();
  }

  /** The table at the same place in another file. */
  CompositeTable in(DataFile other) {
    return new CompositeTable(other, path, new AtomicReference<>());
  }

  List<String> path() {
    return path;
  }

  /** The text of the zone expression. */
  public @Nullable String zoneExpression() {
    return line().get(0).properties().get(Table.ZONE);
  }

  /** A table of one record, which describes it. */
  public Seq structure() {
    return structure(List.of(current()), 0);
  }

  private static Seq structure(List<Table> tables, int inherited) {
    Store described = new Store(Shape.of("field", "key", "seg", "zonex", "attach", "name"));
    for (Table table : tables) {
      Store fields = new Store(Shape.of("name", "dim"));
      for (int field = inherited; field < table.shape().size(); field++) {
        fields.append(table.shape().name(field), field < table.keys());
      }
      described.append(
          Seq.table(fields),
          table.keys() > 0,
          table.properties().containsKey(Table.SEGMENTED),
          table.properties().get(Table.ZONE),
          table.attached().isEmpty() ? null : structure(table.attached(), table.keys()),
          table.name().isEmpty() ? null : table.name());
    }
    return Seq.table(described);
  }

  private static Table define(String name, List<String> inherited, List<FieldName> fields) {
    List<String> names = new ArrayList<>(inherited);
    int keys = inherited.size();
    for (FieldName field : fields) {
      if (field.marked() && keys++ < names.size()) {
        throw SplException.badArgument("the key column #" + field + " must come before the others");
      }
      names.add(field.name());
    }
    return Table.empty(name, keys, Shape.of(names));
  }

  /** Opens an attached table, after making it if fields are given. */
  public CompositeTable attach(String name, List<FieldName> fields) {
    if (fields.isEmpty()) {
      current().attachedNamed(name);
    } else {
      change(false, (line, out) -> withNewAttached(line.get(path.size()), name, fields));
    }
    return new CompositeTable(file, Stream.concat(path.stream(), Stream.of(name)).toList(), group);
  }

  private Table withNewAttached(Table table, String name, List<FieldName> fields) {
    requireKey(table, "attach");
    if (table.attached().stream().anyMatch(other -> other.name().equals(name))) {
      throw SplException.badArgument("a table named " + name + " is already attached")
          .hint("Open it with attach(" + name + ").");
    }
    List<Table> attached = new ArrayList<>(table.attached());
    attached.add(define(name, table.keyNames(), fields));
    return table.withAttached(attached);
  }

  void requireKey(Table table, String function) {
    if (table.keys() == 0) {
      throw SplException.badArgument(function + " needs a key, and " + this + " has none");
    }
  }

  DataFile file() {
    return file;
  }

  /** The main table of an open file, then each attached table down to this one. */
  List<Table> line(FileBytes bytes) {
    Pointer pointer = Pointer.read(bytes);
    Known version = known;
    if (version == null || !version.pointer.equals(pointer)) {
      version = new Known(pointer, pointer.follow(bytes));
      known = version;
    }
    return version.main.along(path);
  }

  List<Table> line() {
    try (FileBytes bytes = FileBytes.open(file)) {
      return line(bytes);
    }
  }

  Table current(FileBytes bytes) {
    return line(bytes).get(path.size());
  }

  Table current() {
    return line().get(path.size());
  }

  /** Commits what a function makes of this table, given the line that leads to it. */
  void change(boolean compacts, BiFunction<List<Table>, Output, Table> change) {
    FileGroup files = group();
    Transaction.run(
        files == null ? List.of(1) : files.zones(),
        zone -> files == null ? file : files.file(zone),
        (zone, each) ->
            each.change(
                compacts,
                (main, out) -> main.replacing(path, change.apply(main.along(path), out))));
  }

  @Override
  public String kind() {
    return "a composite table";
  }

  @Override
  public String toString() {
    return Objects.toString(group(), file.name())
        + path.stream().map(name -> "." + name).collect(Collectors.joining());
  }
}
