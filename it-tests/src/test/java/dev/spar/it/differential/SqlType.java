package dev.spar.it.differential;

/**
 * The types of generated SQL, with the expressions whose meaning Spar and DuckDB share. Templates
 * are written as in {@link Templates}, and a hole holds the first letter of a type's name.
 */
enum SqlType {
  INT(
      "integer",
      "0  1  2  3  5  (-1)",
      """
      (<I> {+|-|*} <I>)  (<I> % {2|3})  abs(<I>)  (-<I>)  length(<T>)  {year|month|day}(<D>)
      cast(floor(<N>) as integer)
      """),
  /** Quarters, whose sum is the same in any order. */
  NUMBER("double", "0.5  2.5  1.0  (-1.25)", "(<N> {+|-|*} <N>)  (<N> * <I>)  (<I> / 4)  abs(<N>)"),
  LONG("bigint", "cast(7 as bigint)  cast(0 as bigint)  3000000000", "(<L> {+|-} <I>)  (<L> % 7)"),
  TEXT(
      "varchar",
      "'a'  'b'  'pear'  'B'  'é'",
      "{upper|lower}(<T>)  (<T> || <T>)  substring(<T>, 1, 1)  cast(<I> as varchar)"),
  DATE("date", "date '2024-02-29'  date '2024-01-31'  date '2024-03-01'", "cast(<W> as date)"),
  /** Always of three places, for DuckDB rounds where a sum meets a longer fraction. */
  MONEY(
      "decimal(18,3)",
      "cast(19.99 as decimal(9,3))  cast(0.07 as decimal(9,3))",
      "(<M> {+|-} <M>)  (<M> * <I>)  abs(<M>)  (<M> + {0.01|1})  cast(round(<M>, 1) as decimal(18,3))"),
  WALL_CLOCK(
      "timestamp",
      "timestamp '2024-02-29 13:05:09.000001'  timestamp '2024-03-01 00:00:00'",
      "(<W> + interval '1' {second|day})"),
  /** Instants. They have no literal, so they meet only each other. */
  ZONED("timestamptz", "", "coalesce(<Z>, <Z>)"),
  BOOL(
      "boolean",
      "true  false",
      """
      (<?> {=|<>|<|<=|>|>=} <?>)  (<?> {=|<|>} <?>)  (<I> {=|<|>|<>} <I>)  (<?> is {|not }null)
      (<B> {and|and|or} <B>)  (not <B>)  (<?> {|not }between <?> and <?>)  (<?> {|not }in (<?>, <?>))
      (<I> {|not }in (1, 2, {3|null}))  (<T> {|not }like '{a%|%b|_|%ea%}')  (<D> {<|=|>=} '2024-02-29')
      (<?> is {|not }distinct from <?>)  (<M> {=|<|<=|>=} {19.99|0.07|0.06 + 0.01|2})  (<B> is {true|not false})
      """);

  static final String[] CHOICES =
      Templates.lines(
          "case when <B> then <=> {else <=> |}end  coalesce(<=>, <=>)  nullif(<=>, <=>)");

  final String inDuckDb;
  final String[] literals;
  final String[] operations;

  SqlType(String inDuckDb, String literals, String operations) {
    this.inDuckDb = inDuckDb;
    this.literals = Templates.lines(literals);
    this.operations = Templates.lines(operations);
  }

  /** The type of a field of the {@link DataFiles}. */
  static SqlType ofField(String name) {
    return switch (name) {
      case "x" -> NUMBER;
      case "w" -> LONG;
      case "s" -> TEXT;
      case "d" -> DATE;
      case "m" -> MONEY;
      case "t" -> WALL_CLOCK;
      case "z" -> ZONED;
      default -> INT;
    };
  }

  static SqlType ofLetter(char letter) {
    for (SqlType type : values()) {
      if (type.name().charAt(0) == letter) {
        return type;
      }
    }
    throw new IllegalArgumentException("No type starts with " + letter);
  }

  boolean isSummed() {
    return this == INT || this == NUMBER || this == LONG || this == MONEY;
  }
}
