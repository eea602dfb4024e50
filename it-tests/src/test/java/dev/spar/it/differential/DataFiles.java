package dev.spar.it.differential;

import dev.spar.api.Spar;
import dev.spar.it.differential.Kind.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A family of files: tables of one structure and many sizes, each in several formats. */
enum DataFiles {
  /** Values that every format holds. */
  FACTS(
      "t",
      Tables.FACT,
      "",
      "csv csv csv txt csv.gz json jsonl xml xlsx xls btx btx blocks.btx parquet parquet ctx ctx"),

  /** Decimals, microseconds and instants, which the other formats cannot all hold. */
  PAYMENTS(
      "p",
      Tables.PAYMENT,
      "id,k,n,s,m:decimal,t:datetime,z:datetime",
      "csv csv parquet parquet ctx ctx");

  /** The rows of each file. The last has so many texts that they are read without a dictionary. */
  static final List<Integer> SIZES = List.of(0, 1, 4, 5, 7, 8, 9, 11, 14, 17, 40, 80, 1200);

  static final int LARGE = 1200;

  final Row row;

  /** The extensions, the likelier ones several times. */
  final List<String> formats;

  private final String prefix;
  private final String declarations;

  DataFiles(String prefix, Row row, String declarations, String formats) {
    this.prefix = prefix;
    this.row = row;
    this.declarations = declarations;
    this.formats = List.of(formats.split(" "));
  }

  /** Writes each table as CSV, and has Spar copy it in the other formats. */
  static void writeAll(Path folder) throws IOException {
    Spar engine = Referee.engine(folder);
    for (DataFiles family : values()) {
      for (int rows : SIZES) {
        Files.writeString(folder.resolve(family.table(rows) + ".csv"), family.csv(rows));
        if (rows > 0) {
          engine.compile(family.copier(rows)).call().value();
        }
      }
    }
  }

  /** The name of a file, without its extension. */
  String table(int rows) {
    return prefix + rows;
  }

  /** The formats of a table. An empty one is only a header, and a large one is quick to write. */
  List<String> formatsOf(int rows) {
    return formats.stream()
        .filter(format -> format.equals("csv") || rows > 0)
        .filter(format -> !format.startsWith("x") || rows < LARGE)
        .toList();
  }

  /** An expression for the table in a file, or for a cursor over it. */
  String reader(int rows, String format, boolean cursor) {
    String name = "\"" + table(rows) + "." + format + "\"";
    String call = cursor ? "cursor" : "import";
    return switch (format) {
      case "csv" -> "file(%s).%s@tc(%s)".formatted(name, call, declarations);
      case "btx", "blocks.btx" -> "file(%s).%s@b()".formatted(name, call);
      case "ctx" -> "file(%s).open().%s()".formatted(name, call);
      case "xml" ->
          "[xml(file(%s).read(),\"xml/row\")].conj().new(%s)%s"
              .formatted(name, String.join(",", row.names()), cursor ? ".cursor()" : "");
      default -> (cursor ? "T@c(" : "T(") + name + ")";
    };
  }

  private String copier(int rows) {
    return formatsOf(rows).stream()
        .distinct()
        .filter(format -> !format.equals("csv"))
        .map(format -> writer("\"" + table(rows) + "." + format + "\"", format))
        .collect(Collectors.joining("\n", "=" + reader(rows, "csv", false) + "\n", ""));
  }

  private String writer(String name, String format) {
    return switch (format) {
      case "blocks.btx" -> ">file(%s).export@z(A1)".formatted(name);
      case "xml" -> ">file(%s).write(xml(A1))".formatted(name);
      case "ctx" ->
          ">out=file(%s).create@y(#%s),out.append@i(A1.cursor()),out.close()"
              .formatted(name, String.join(",", row.names()));
      default -> ">T(%s,A1)".formatted(name);
    };
  }

  private String csv(int rows) {
    Dice dice = new Dice(rows, false);
    int nulls = rows % 2 == 0 ? 15 : 0;
    Stream<String> lines =
        IntStream.rangeClosed(1, rows)
            .mapToObj(
                id ->
                    row.names().stream()
                        .skip(1)
                        .map(field -> dice.percent(nulls) ? "" : cell(field, id, rows, dice))
                        .collect(Collectors.joining(",", id + ",", "\n")));
    return lines.collect(Collectors.joining("", String.join(",", row.names()) + "\n", ""));
  }

  private static String cell(String field, int id, int rows, Dice dice) {
    return switch (field) {
      case "k" -> "" + dice.below(5);
      case "n" -> "" + (dice.below(12) - 3);
      // In half of the files, the values that decide a column's type come late.
      case "x" ->
          rows % 4 < 2 && id <= rows / 2
              ? dice.of("1", "2", "0")
              : dice.of("0.5", "1.0", "2.0", "2.5", "-1.25", "0.0", "7.75");
      case "w" -> dice.of("7", "0", "3000000000", "-5000000000", "40000000000000");
      case "s" ->
          dice.of("a", "b", "ab", "B", "pear", "é") + (rows == LARGE && id > 9 ? "_" + id : "");
      case "d" -> dice.of("2024-02-29", "2024-03-01", "2023-12-31", "2024-01-31", "2024-03-17");
      default -> dice.of(Templates.spellings(field));
    };
  }
}
