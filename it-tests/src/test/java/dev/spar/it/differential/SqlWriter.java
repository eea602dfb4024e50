package dev.spar.it.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the SQL query of a seed. Its rows are the same for any engine; so is their order, if it
 * ends in an {@code order by}.
 */
final class SqlWriter {
  /** The same query over files for Spar, and over tables of the same names for DuckDB. */
  record Query(String text, boolean ordered) {
    String overTables() {
      return text.replaceAll("\\{file\\(\"(\\w+)[^{}]*}|\\b([tp]\\d+)\\.[a-z.]+", "$1$2");
    }
  }

  private record Value(String text, SqlType type) {}

  /**
   * A {@code from} clause.
   *
   * @param ids columns that tell all its rows apart; none if there are no such
   */
  private record From(String text, List<Value> columns, List<String> ids) {}

  private record Select(String text, List<SqlType> types) {}

  private final Dice dice;
  private final Dice data;

  /** The tables that it may still name, which bounds the size of joins. */
  private int tablesLeft = 4;

  private SqlWriter(long seed) {
    dice = new Dice(seed, false);
    data = new Dice(~seed, false);
  }

  static Query write(long seed) {
    SqlWriter writer = new SqlWriter(seed);
    Select query = writer.query(2);
    boolean ordered = writer.dice.percent(40);
    return new Query(query.text + (ordered ? writer.order(query) : ""), ordered);
  }

  private String order(Select query) {
    return IntStream.rangeClosed(1, query.types.size())
        .mapToObj(column -> column + dice.of("", "", " desc", " nulls last", " desc nulls first"))
        .collect(
            Collectors.joining(
                ", ", " order by ", dice.of("", "", " limit 3", " limit 5 offset 2", " limit 1")));
  }

  private Select query(int depth) {
    Select first = select(depth, List.of());
    if (depth == 0 || tablesLeft <= 0 || !dice.percent(22)) {
      return first;
    }
    String operator =
        dice.of(
            "union all",
            "union all",
            "union",
            "intersect",
            "intersect all",
            "except",
            "except all");
    String second = select(depth - 1, first.types).text;
    return new Select(first.text + " " + operator + " " + second, first.types);
  }

  /** With columns of the wanted types, or of any if none is wanted. */
  private Select select(int depth, List<SqlType> wanted) {
    From from = from(depth);
    List<Value> columns = from.columns;
    List<SqlType> types =
        wanted.isEmpty()
            ? Stream.generate(() -> someType(columns)).limit(1L + dice.below(3)).toList()
            : wanted;
    String tail = " from " + from.text;
    tail += dice.percent(60) ? " where " + condition(columns, depth) : "";
    int way = dice.below(10);
    if (way < 3) {
      return grouping(types, columns, tail);
    }
    if (way == 9 && !from.ids.isEmpty()) {
      tail += " qualify " + window(SqlType.INT, from) + dice.of(" = 1", " <= 2");
    }
    Function<SqlType, String> item =
        type ->
            way < 5 && dice.percent(65)
                ? window(type, from)
                : depth > 0 && tablesLeft > 0 && dice.percent(10)
                    ? scalarSubquery(type, columns)
                    : expression(type, columns, dice.below(3));
    return new Select(
        "select " + (dice.percent(15) ? "distinct " : "") + list(types, item) + tail, types);
  }

  private String list(List<SqlType> types, Function<SqlType, String> item) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> item.apply(types.get(i)) + " as c" + (i + 1))
        .collect(Collectors.joining(", "));
  }

  private Select grouping(List<SqlType> types, List<Value> columns, String from) {
    List<Value> keys =
        Stream.generate(() -> dice.pick(columns)).limit(dice.below(3)).distinct().toList();
    String items =
        list(
            types,
            type -> {
              List<Value> fitting = ofType(keys, type);
              return fitting.isEmpty() || dice.percent(25)
                  ? aggregate(type, columns, true)
                  : dice.pick(fitting).text;
            });
    String by = keys.stream().map(Value::text).collect(Collectors.joining(", "));
    String grouping =
        keys.isEmpty()
            ? ""
            : " group by " + (dice.percent(12) ? dice.of("rollup(", "cube(") + by + ")" : by);
    String having =
        dice.percent(25)
            ? " having " + aggregate(SqlType.INT, columns, true) + dice.of(" > 1", " < 4")
            : "";
    return new Select("select " + items + from + grouping + having, types);
  }

  private String aggregate(SqlType type, List<Value> columns, boolean grouped) {
    String forms =
        "{min|max}(<=>)"
            + (type.isSummed() ? "  sum(<=>)  sum(<=>)" : "")
            + (type.isSummed() && grouped ? "  sum({distinct <=>)|<=>) filter (where <B>)}" : "")
            + (type == SqlType.INT ? "  count(*)  count(<?>)" : "")
            + (type == SqlType.INT && grouped ? "  count(distinct <?>)" : "");
    return fill(type, columns, dice.below(2), Templates.lines(forms));
  }

  /** Functions that tell tied rows apart are used only where no two rows tie. */
  private String window(SqlType type, From from) {
    List<Value> columns = from.columns;
    String partition = dice.percent(70) ? "partition by " + dice.pick(columns).text + " " : "";
    String order = "order by " + dice.pick(columns).text + dice.of("", " desc");
    String function;
    String frame = "";
    if (from.ids.isEmpty() || dice.percent(40)) {
      boolean ranks = type == SqlType.INT && dice.percent(50);
      function = ranks ? dice.of("rank()", "dense_rank()") : aggregate(type, columns, false);
      order = ranks || dice.percent(50) ? order : "";
      List<Value> integers = ofType(columns, SqlType.INT);
      if (!ranks && !integers.isEmpty() && dice.percent(30)) {
        order = "order by " + dice.pick(integers).text + dice.of("", " desc");
        frame = dice.expand(" range between {1|3} preceding and {current row|2 following}");
      }
    } else {
      order += ", " + String.join(", ", from.ids);
      if (type == SqlType.INT && dice.percent(40)) {
        function = dice.of("row_number()", "row_number()", "ntile(3)");
      } else if (dice.percent(40)) {
        function = fill(type, columns, 0, "{lag|lead}(<=>{|, 2|, 1, <=>})");
      } else {
        function =
            dice.percent(25)
                ? fill(type, columns, 0, "{first|last}_value(<=>)")
                : aggregate(type, columns, false);
        frame =
            dice.expand(
                " rows between {unbounded|1|2} preceding and {current row|1 following|unbounded following}");
      }
    }
    return function + " over (" + partition + order + frame + ")";
  }

  private From from(int depth) {
    From joined = relation(depth);
    while (tablesLeft > 0 && dice.percent(40)) {
      From next = relation(depth - 1);
      List<Value> columns = both(joined.columns, next.columns);
      String on = link(joined.columns, next.columns);
      on += dice.percent(30) ? " and " + expression(SqlType.BOOL, columns, 1) : "";
      String join =
          dice.of("join", "join", "join", "left join", "left join", "right join", "full join");
      joined =
          new From(
              "%s %s %s on %s".formatted(joined.text, join, next.text, on),
              columns,
              joined.ids.isEmpty() || next.ids.isEmpty() ? List.of() : both(joined.ids, next.ids));
    }
    return joined;
  }

  /** Compares a column of one side with a value of the other. */
  private String link(List<Value> one, List<Value> other) {
    List<Value> shared = other.stream().filter(c -> !ofType(one, c.type).isEmpty()).toList();
    Value column = dice.pick(shared.isEmpty() ? other : shared);
    String operator = dice.of("=", "=", "=", "=", "=", "=", "<", ">=", "is not distinct from");
    String value = expression(column.type, one, dice.percent(80) ? 0 : 1);
    return "(%s %s %s)".formatted(column.text, operator, value);
  }

  private From relation(int depth) {
    if (depth <= 0 || dice.percent(75)) {
      return table();
    }
    Select inner = query(depth - 1);
    String alias = dice.name("q");
    return new From(
        "(" + inner.text + (dice.percent(20) ? order(inner) : "") + ") " + alias,
        IntStream.range(0, inner.types.size())
            .mapToObj(i -> new Value(alias + ".c" + (i + 1), inner.types.get(i)))
            .toList(),
        List.of());
  }

  private From table() {
    tablesLeft--;
    DataFiles family = dice.percent(30) ? DataFiles.PAYMENTS : DataFiles.FACTS;
    int rows = DataFiles.SIZES.get(2 + data.below(8));
    String format = data.pick(family.formats.stream().filter(f -> !f.equals("xml")).toList());
    // Text has no decimals unless they are declared.
    boolean declares = format.equals("csv") && (family == DataFiles.PAYMENTS || data.percent(20));
    String name =
        declares
            ? "{" + family.reader(rows, format, true) + "}"
            : family.table(rows) + "." + format;
    String alias = dice.name("a");
    return new From(
        name + " " + alias,
        family.row.names().stream()
            .filter(field -> !field.equals("d") || !format.startsWith("json")) // JSON has no dates.
            .map(field -> new Value(alias + "." + field, SqlType.ofField(field)))
            .toList(),
        List.of(alias + ".id"));
  }

  private String condition(List<Value> columns, int depth) {
    if (depth <= 0 || tablesLeft <= 0 || dice.percent(55)) {
      return expression(SqlType.BOOL, columns, 1 + dice.below(2));
    }
    Value column = dice.pick(columns);
    String test =
        switch (dice.below(4)) {
          case 0 -> dice.of("", "not ") + "exists " + subquery(columns, 100, inner -> "1");
          case 1 ->
              column.text + dice.of(" = ", " < ", " >= ") + scalarSubquery(column.type, columns);
          default ->
              column.text
                  + dice.of(" in ", " in ", " not in ", " > all ", " <= any ")
                  + subquery(columns, 30, inner -> expression(column.type, inner, dice.below(2)));
        };
    return dice.percent(35)
        ? test + dice.of(" and ", " or ") + expression(SqlType.BOOL, columns, 1)
        : test;
  }

  private String scalarSubquery(SqlType type, List<Value> outer) {
    return subquery(outer, 70, inner -> aggregate(type, inner, true));
  }

  private String subquery(
      List<Value> outer, int correlatedPercent, Function<List<Value>, String> item) {
    From from = table();
    List<String> conditions = new ArrayList<>();
    if (dice.percent(correlatedPercent)) {
      conditions.add(link(outer, from.columns));
    }
    if (dice.percent(40)) {
      conditions.add("(" + condition(from.columns, dice.below(2)) + ")");
    }
    if (correlatedPercent == 100 && dice.percent(30)) {
      conditions.add(expression(SqlType.BOOL, both(outer, from.columns), 1));
    }
    String where = conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions);
    return "(select " + item.apply(from.columns) + " from " + from.text + where + ")";
  }

  private String expression(SqlType type, List<Value> columns, int depth) {
    if (depth > 0 && (type == SqlType.BOOL || dice.percent(75))) {
      return fill(type, columns, depth - 1, dice.percent(20) ? SqlType.CHOICES : type.operations);
    }
    List<Value> fitting = ofType(columns, type);
    if (type == SqlType.BOOL) {
      return fill(type, columns, 0, "(<?> {=|<|>|<>} <?>)", "(<?> is not null)");
    } else if (type == SqlType.ZONED) {
      return fitting.isEmpty() ? "null" : dice.pick(fitting).text;
    }
    return fitting.isEmpty() || dice.percent(20) ? dice.of(type.literals) : dice.pick(fitting).text;
  }

  private String fill(SqlType own, List<Value> columns, int depth, String... templates) {
    SqlType some = someType(columns);
    return Templates.fillHoles(
        dice.expand(dice.of(templates)),
        letter ->
            expression(
                letter == '=' ? own : letter == '?' ? some : SqlType.ofLetter(letter),
                columns,
                depth));
  }

  private SqlType someType(List<Value> columns) {
    return dice.pick(columns).type;
  }

  private static List<Value> ofType(List<Value> values, SqlType type) {
    return values.stream().filter(value -> value.type == type).toList();
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
