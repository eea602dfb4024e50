package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The data that scripts start from: tables that they spell out, and the {@link DataFiles}. */
final class Tables {
  static final Row FACT =
      Row.EMPTY
          .with("id", Scalar.INT)
          .with("k", Scalar.INT)
          .with("n", Scalar.INT)
          .with("x", Scalar.NUMBER)
          .with("w", Scalar.LONG)
          .with("s", Scalar.TEXT)
          .with("d", Scalar.DATE);

  /** {@code t} is a wall-clock time, and {@code z} an instant. */
  static final Row PAYMENT =
      Row.EMPTY
          .with("id", Scalar.INT)
          .with("k", Scalar.INT)
          .with("n", Scalar.INT)
          .with("s", Scalar.TEXT)
          .with("m", Scalar.MONEY)
          .with("t", Scalar.DATE)
          .with("z", Scalar.DATE);

  /** Both {@code code} and {@code tag} are unique. */
  static final Row DIMENSION =
      Row.EMPTY.with("code", Scalar.INT).with("tag", Scalar.TEXT).with("rate", Scalar.NUMBER);

  /** Chooses where data comes from, and its kind. */
  private final Dice shape;

  /** Chooses the values. */
  private final Dice dice;

  Tables(Dice shape, Dice values) {
    this.shape = shape;
    dice = values;
  }

  DataFiles family() {
    return !shape.isPortable() && shape.percent(30) ? DataFiles.PAYMENTS : DataFiles.FACTS;
  }

  /** A table of facts or payments, ascending by {@code id}. */
  Term facts() {
    DataFiles family = family();
    int way = shape.below(10);
    return way < 4
        ? file(family, false, false)
        : Term.sequence(way < 9 ? spelledOut(family.row) : computed(family.row), family.row);
  }

  /** A call that reads a file. Only a {@code large} one may take over 100 rows. */
  Term file(DataFiles family, boolean cursor, boolean large) {
    int rows =
        large ? DataFiles.LARGE : DataFiles.SIZES.get(dice.below(dice.percent(10) ? 12 : 10));
    String format = dice.isPortable() ? "csv" : dice.pick(family.formatsOf(rows));
    return Term.sequence(family.reader(rows, format, cursor), family.row);
  }

  private String spelledOut(Row row) {
    int nulls = shape.pick(List.of(0, 15, 15, 50));
    StringJoiner values = new StringJoiner(",");
    int rows = dice.pick(List.of(0, 1, 3, 4, 5, 6, 7, 8, 10, 14));
    for (int id = 1; id <= rows; id++) {
      values.add("" + id);
      row.names().stream().skip(1).forEach(name -> values.add(value(row, name, nulls)));
    }
    return "create(#" + String.join(",", row.names()) + ").record([" + values + "])";
  }

  private String computed(Row row) {
    StringJoiner fields = new StringJoiner(",", dice.of("6", "13", "35", "70") + ".new(~:id,", ")");
    for (String name : row.names().subList(1, row.names().size())) {
      String values = dice.several(6, () -> value(row, name, 10));
      fields.add("[" + values + "].m@r(~*~\\3+1):" + name);
    }
    return fields.toString();
  }

  /** The times of a payment are nearly always of one type, so that they are held unboxed. */
  private String value(Row row, String field, int nulls) {
    Kind kind = row.fields().get(field);
    return row == PAYMENT && kind == Scalar.DATE && dice.percent(97 - nulls)
        ? dice.of(Templates.literals(field))
        : value(kind, row == PAYMENT && kind == Scalar.DATE && nulls > 0 ? 90 : nulls);
  }

  private String value(Kind kind, int nulls) {
    return dice.percent(nulls) ? "null" : dice.of(Templates.literals((Scalar) kind));
  }

  Term plainValues() {
    Scalar kind = Scalar.usual(shape);
    return Term.sequence("[" + dice.several(15, () -> value(kind, 12)) + "]", kind);
  }

  /** A keyed table that has some of the facts' integers and texts. */
  Term dimension() {
    List<String> keys =
        List.of("null,\"B\"", "0,null", "1,\"a\"", "2,\"pear\"", "3,\"b\"", "5,\"\"");
    String rows =
        keys.stream()
            .filter(key -> dice.percent(key.contains("null") ? 30 : 80))
            .map(key -> key + "," + value(Scalar.NUMBER, 15))
            .collect(Collectors.joining(","));
    return Term.sequence("create(#code,tag,rate).record([" + rows + "])", DIMENSION);
  }
}
