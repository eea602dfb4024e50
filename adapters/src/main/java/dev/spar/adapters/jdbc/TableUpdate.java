package dev.spar.adapters.jdbc;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.value.ValueKey;
import dev.spar.core.value.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One call of {@code db.update}: writes records to a table, in batches. */
public final class TableUpdate {
  /** Which changes to make. With none of the first three, it makes all. */
  public record Options(
      boolean onlyUpdates,
      boolean onlyInserts,
      boolean onlyDeletes,
      boolean empties,
      boolean generatesFirst) {
    boolean updates() {
      return onlyUpdates || !(onlyInserts || onlyDeletes);
    }

    boolean inserts() {
      return onlyInserts || !(onlyUpdates || onlyDeletes);
    }

    boolean deletes() {
      return onlyDeletes || !(onlyUpdates || onlyInserts);
    }
  }

  /** A column, and its value unless that is the field of the same name. */
  public record Assigned(String column, @Nullable MemberExpr value) {}

  private final Database database;
  private final Options options;
  private final Context context;
  private final List<TargetColumn> columns = new ArrayList<>();
  private final List<MemberExpr> values = new ArrayList<>();

  /** Positions among the columns. */
  private final List<Integer> key = new ArrayList<>();

  private final List<Integer> changing = new ArrayList<>();
  private final List<Integer> inserted = new ArrayList<>();
  private String table = "";
  private String insertSql = "";
  private long changed;

  public TableUpdate(Database database, Options options, Context context) {
    this.database = database;
    this.options = options;
    this.context = context;
  }

  /**
   * Gives how many rows it updated, inserted and deleted.
   *
   * @param old what the table is known to hold, if anything is
   */
  public @Nullable Number run(
      RowFeed rows,
      @Nullable RowFeed old,
      String tableName,
      List<Assigned> fields,
      List<String> keyNames,
      boolean commits) {
    if (options.onlyDeletes() && old == null) {
      throw SplException.badArgument("update@d needs the old content, as in A:A0");
    }
    Shape shape = rows.shape() == null && old != null ? old.shape() : rows.shape();
    return database.write(
        context,
        null,
        commits,
        () -> {
          TargetTable target = new TargetTable(database, tableName);
          table = target.sql();
          try (Batcher updates = new Batcher(database);
              Batcher others = new Batcher(database)) {
            if (options.empties()) {
              others.runAlone(new BoundStatement("DELETE FROM " + table, List.of()));
            }
            if (shape == null && fields.isEmpty()) {
              return requireNoMembers(rows);
            }
            boolean justInserts = old == null && (options.empties() || !options.updates());
            prepare(target, shape, fields, keyNames, !justInserts);
            StoredRows stored = new StoredRows(database, table, columns, key, keyNames.isEmpty());
            if (old == null || options.empties()) {
              merge(rows, justInserts || options.empties(), stored, updates, others);
            } else {
              applyDifference(rows, old, stored, updates, others);
            }
          }
          return Values.narrow(changed);
        });
  }

  private Number requireNoMembers(RowFeed rows) {
    if (rows.batches(List.of(), database).iterator().hasNext()) {
      throw SplException.typeMismatch("update needs records, or else columns with their values");
    }
    return 0;
  }

  private void prepare(
      TargetTable target,
      @Nullable Shape shape,
      List<Assigned> fields,
      List<String> keyNames,
      boolean needsKey)
      throws SQLException {
    List<Assigned> listed =
        fields.isEmpty() && shape != null
            ? shape.names().stream().map(name -> new Assigned(name, null)).toList()
            : fields;
    for (Assigned field : listed) {
      columns.add(target.column(field.column()));
      values.add(field.value() != null ? field.value() : fieldFor(field.column(), shape));
    }
    for (String name : keyNames.isEmpty() && needsKey ? target.primaryKey() : keyNames) {
      if (!columns.contains(target.column(name))) {
        columns.add(target.column(name));
        values.add(fieldFor(name, shape));
      }
      key.add(columns.indexOf(target.column(name)));
    }
    if (needsKey && key.isEmpty()) {
      throw SplException.badArgument("the table " + table + " has no primary key")
          .hint("Name the key columns after a semicolon, or use update@i to insert only.");
    }
    for (int i = 0; i < columns.size(); i++) {
      if (i > 0 || !options.generatesFirst()) {
        inserted.add(i);
        if (!key.contains(i)) {
          changing.add(i);
        }
      }
    }
    if (changing.isEmpty()) {
      changing.addAll(key); // The update then only shows whether the row is there.
    }
    insertSql =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table,
                listed(inserted, i -> columns.get(i).sql()),
                listed(inserted, i -> columns.get(i).marker()));
  }

  /** Letter case is ignored if need be, as it is among columns. */
  private MemberExpr fieldFor(String column, @Nullable Shape shape) {
    String name =
        shape == null || shape.indexOf(column) >= 0
            ? column
            : shape.names().stream().filter(column::equalsIgnoreCase).findFirst().orElse(column);
    return MemberExpr.field(name, context);
  }

  private static String listed(List<Integer> positions, Function<Integer, String> text) {
    return positions.stream().map(text).collect(Collectors.joining(", "));
  }

  private void merge(
      RowFeed rows, boolean justInserts, StoredRows stored, Batcher updates, Batcher inserts)
      throws SQLException {
    for (List<List<@Nullable Object>> batch : rows.batches(values, database)) {
      if (justInserts) {
        count(inserts.run(batch.stream().map(this::insert).toList()));
        continue;
      }
      // A later record of the same key must find the row that an earlier one inserts.
      Map<ValueKey, List<@Nullable Object>> distinct = new LinkedHashMap<>();
      for (List<@Nullable Object> row : batch) {
        if (distinct.containsKey(stored.keyOf(row))) {
          upsert(List.copyOf(distinct.values()), stored, updates, inserts);
          distinct.clear();
        }
        distinct.put(stored.keyOf(row), row);
      }
      upsert(List.copyOf(distinct.values()), stored, updates, inserts);
    }
  }

  private void upsert(
      List<List<@Nullable Object>> rows, StoredRows stored, Batcher updates, Batcher inserts)
      throws SQLException {
    stored.load(rows);
    List<BoundStatement> commands = rows.stream().map(row -> update(row, stored)).toList();
    int[] counts = updates.run(commands);
    List<BoundStatement> missing = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      int count = counts[i] < 0 ? updates.runAlone(commands.get(i)) : counts[i];
      changed += count;
      if (count == 0 && options.inserts()) {
        missing.add(insert(rows.get(i)));
      }
    }
    count(inserts.run(missing));
  }

  /** Deletes first, so that a unique value may move to another row. */
  private void applyDifference(
      RowFeed rows, RowFeed old, StoredRows stored, Batcher updates, Batcher others)
      throws SQLException {
    Map<ValueKey, List<@Nullable Object>> before = new LinkedHashMap<>();
    for (List<List<@Nullable Object>> batch : old.batches(values, database)) {
      batch.forEach(row -> before.put(stored.keyOf(row), row));
    }
    Map<ValueKey, List<@Nullable Object>> gone = new LinkedHashMap<>(before);
    List<List<@Nullable Object>> differing = new ArrayList<>();
    List<BoundStatement> added = new ArrayList<>();
    for (List<List<@Nullable Object>> batch : rows.batches(values, database)) {
      for (List<@Nullable Object> row : batch) {
        List<@Nullable Object> earlier = before.get(stored.keyOf(row));
        gone.remove(stored.keyOf(row));
        if (earlier == null) {
          added.add(insert(row));
        } else if (!Values.equal(Seq.copyOf(row), Seq.copyOf(earlier))) {
          differing.add(row);
        }
      }
    }
    if (options.deletes()) {
      stored.load(List.copyOf(gone.values()));
      count(others.run(gone.values().stream().map(row -> delete(row, stored)).toList()));
    }
    if (options.updates()) {
      stored.load(differing);
      count(updates.run(differing.stream().map(row -> update(row, stored)).toList()));
    }
    count(others.run(options.inserts() ? added : List.of()));
  }

  private void count(int[] counts) {
    for (int count : counts) {
      changed += count < 0 ? 1 : count;
    }
  }

  private BoundStatement insert(List<@Nullable Object> row) {
    List<@Nullable Object> bound = new ArrayList<>(inserted.size());
    inserted.forEach(position -> bound.add(columns.get(position).bindable(row.get(position))));
    return new BoundStatement(insertSql, bound);
  }

  /** A column that stays is set to itself, or else MySQL might set it to the current time. */
  private BoundStatement update(List<@Nullable Object> row, StoredRows stored) {
    List<@Nullable Object> bound = new ArrayList<>(row.size());
    StringJoiner assignments = new StringJoiner(", ", "UPDATE " + table + " SET ", "");
    for (int position : changing) {
      TargetColumn column = columns.get(position);
      boolean stays = stored.hasAlready(row, position);
      assignments.add(column.sql() + " = " + (stays ? column.sql() : column.marker()));
      if (!stays) {
        bound.add(column.bindable(row.get(position)));
      }
    }
    return byKey(assignments.toString(), bound, row, stored);
  }

  private BoundStatement delete(List<@Nullable Object> row, StoredRows stored) {
    return byKey("DELETE FROM " + table, new ArrayList<>(), row, stored);
  }

  private BoundStatement byKey(
      String start, List<@Nullable Object> bound, List<@Nullable Object> row, StoredRows stored) {
    StringJoiner conditions = new StringJoiner(" AND ", start + " WHERE ", "");
    key.forEach(
        position ->
            conditions.add(columns.get(position).holds(stored.keyPart(row, position), bound)));
    return new BoundStatement(conditions.toString(), bound);
  }
}
