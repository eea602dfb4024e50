package dev.spar.adapters.ctx;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.adapters.file.DataFile;
import dev.spar.adapters.parquet.Output;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.loop.FieldName;
import dev.spar.core.value.Opaque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An open composite table, or one attached to it. It holds no file open: each read takes the
 * version that is current when it starts, and each change is on disk when it returns.
 */
public final class CompositeTable implements Opaque {
  /** A version, and the pointer that it was found by. */
  private record Known(Pointer pointer, Table main) {}

  private final DataFile file;
  private final List<String> path;
  private volatile @Nullable Known known;

  private CompositeTable(DataFile file, List<String> path) {
    this.file = file;
    this.path = path;
  }

  /** Without looking at the file. */
  static CompositeTable of(DataFile file) {
    return new CompositeTable(file, List.of());
  }

  public static CompositeTable open(DataFile file) {
    CompositeTable table = of(file);
    table.current();
    return table;
  }

  /**
   * @param fields the key's fields are marked, and come first
   */
  public static CompositeTable create(DataFile file, List<FieldName> fields, boolean overwrites) {
    Table empty = define("", List.of(), fields);
    Transaction.create(file, overwrites, out -> empty);
    return of(file);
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
    return new CompositeTable(file, Stream.concat(path.stream(), Stream.of(name)).toList());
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
    Transaction.change(
        file, compacts, (main, out) -> main.replacing(path, change.apply(main.along(path), out)));
  }

  @Override
  public String kind() {
    return "a composite table";
  }

  @Override
  public String toString() {
    return file.name() + path.stream().map(name -> "." + name).collect(Collectors.joining());
  }
}
