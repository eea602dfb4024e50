package dev.spar.it.differential;

import dev.spar.api.Spar;
import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The data that scripts start from: tables that they spell out, and a fixed set of files. */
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

  /** Both {@code code} and {@code tag} are unique. */
  static final Row DIMENSION =
      Row.EMPTY.with("code", Scalar.INT).with("tag", Scalar.TEXT).with("rate", Scalar.NUMBER);

  /** The rows of each file. The last has so many texts that they are read without a dictionary. */
  private static final int[] FILE_ROWS = {0, 1, 4, 5, 7, 8, 9, 11, 14, 17, 40, 80, 1200};

  private static final String COPY =
      """
      =file("t%1$d.csv").import@tc()
      >file("t%1$d.btx").export@b(A1)
      >T("t%1$d.parquet",A1)
      =file("t%1$d.ctx").create@y(#id,k,n,x,w,s,d)
      >A4.append@i(A1.cursor()),A4.close()
      """;

  /** Chooses where data comes from, and its kind. */
  private final Dice shape;

  /** Chooses the values. */
  private final Dice dice;

  Tables(Dice shape, Dice values) {
    this.shape = shape;
    dice = values;
  }

  /** Writes each file as CSV, and copies it in the binary formats. */
  static void writeFiles(Path folder) throws IOException {
    Spar engine = Spar.builder().set("spl.home", folder).open();
    for (int rows : FILE_ROWS) {
      Files.writeString(folder.resolve("t" + rows + ".csv"), csv(rows));
      if (rows > 0) {
        engine.compile(COPY.formatted(rows)).call().value();
      }
    }
  }

  private static String csv(int rows) {
    Dice dice = new Dice(rows, false);
    StringBuilder text = new StringBuilder(String.join(",", FACT.names())).append('\n');
    int nulls = rows % 2 == 0 ? 15 : 0;
    for (int id = 1; id <= rows; id++) {
      Stream<String> values =
          Stream.of(
              "" + dice.below(5),
              "" + (dice.below(12) - 3),
              dice.of("0.5", "1.0", "2.0", "2.5", "-1.25", "0.0", "7.75"),
              dice.of("7", "0", "3000000000", "-5000000000", "40000000000000"),
              dice.of("a", "b", "ab", "B", "pear", "é") + (rows > 1000 && id > 9 ? "_" + id : ""),
              dice.of("2024-02-29", "2024-03-01", "2023-12-31", "2024-01-31", "2024-03-17"));
      text.append(id).append(',');
      text.append(values.map(v -> dice.percent(nulls) ? "" : v).collect(Collectors.joining(",")));
      text.append('\n');
    }
    return text.toString();
  }

  /** A table of facts, ascending by {@code id}. */
  Term facts() {
    int way = shape.below(10);
    return Term.sequence(
        way < 4 ? file("import", false) : way < 9 ? spelledOut() : computed(), FACT);
  }

  /** A call that reads a file of facts. Only a {@code large} one may take over 100 rows. */
  String file(String function, boolean large) {
    int rows = FILE_ROWS[large ? FILE_ROWS.length - 1 : dice.below(dice.percent(10) ? 12 : 10)];
    String format =
        rows == 0 || dice.isPortable() ? "csv" : dice.of("csv", "csv", "btx", "parquet", "ctx");
    String name = "\"t" + rows + "." + format + "\"";
    if (format.equals("parquet")) {
      return (function.equals("cursor") ? "T@c(" : "T(") + name + ")";
    } else if (format.equals("ctx")) {
      return "file(" + name + ").open()." + function + "()";
    }
    return "file(" + name + ")." + function + (format.equals("csv") ? "@tc()" : "@b()");
  }

  private String spelledOut() {
    int nulls = shape.pick(List.of(0, 15, 15, 50));
    StringJoiner values = new StringJoiner(",");
    int rows = dice.pick(List.of(0, 1, 3, 4, 5, 6, 7, 8, 10, 14));
    for (int id = 1; id <= rows; id++) {
      values.add("" + id);
      FACT.fields().values().stream().skip(1).forEach(kind -> values.add(value(kind, nulls)));
    }
    return "create(#" + String.join(",", FACT.names()) + ").record([" + values + "])";
  }

  private String computed() {
    StringJoiner fields = new StringJoiner(",", dice.of("6", "13", "35", "70") + ".new(~:id,", ")");
    for (String name : FACT.names().subList(1, FACT.names().size())) {
      String values = dice.several(6, () -> value(FACT.fields().get(name), 10));
      fields.add("[" + values + "].m@r(~*~\\3+1):" + name);
    }
    return fields.toString();
  }

  private String value(Kind kind, int nulls) {
    return dice.percent(nulls) ? "null" : dice.of(Templates.literals((Scalar) kind));
  }

  Term plainValues() {
    Scalar kind = shape.pick(Scalar.USUAL);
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
