package dev.spar.rel.jdbc;

import dev.spar.adapters.jdbc.BoundStatement;
import dev.spar.adapters.jdbc.Product;
import dev.spar.adapters.jdbc.Query;
import dev.spar.adapters.jdbc.Query.Described;
import dev.spar.core.data.Type;
import dev.spar.core.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What one query's database does as SPL does, and how to ask for it. */
class PushdownDialect {
  /** The script's SQL goes by this name. */
  static final String QUERY = "spl_query";

  static final Set<Product> PRODUCTS = Set.of(Product.POSTGRESQL, Product.SQLITE, Product.H2);

  /** With any of these, which rows a query gives or their order may depend on its plan. */
  private static final Set<String> ORDERING =
      Set.of("order", "limit", "offset", "fetch", "top", "over", "rownum", "distinct");

  /** With any of these, running a query once more would cost much or give other rows. */
  private static final Set<String> COSTLY = Set.of("join", "group", "recursive", "random");

  private static final AtomicLong MARKS = new AtomicLong();

  private final Query query;
  private final Product product;
  private final List<Described> columns;
  private final List<String> names = new ArrayList<>();

  /**
   * Makes the SQL unlike any before. H2 would reuse the rows of a common table that reads another,
   * even though the other's parameters have changed.
   */
  private final String mark;

  PushdownDialect(Query query) {
    this.query = query;
    product = query.database().product();
    columns = query.columns();
    boolean mayBeReused = product == Product.H2 && !query.command().values().isEmpty();
    mark = mayBeReused ? "\n/* " + MARKS.incrementAndGet() + " */" : "";
    Set<String> taken = new HashSet<>();
    for (Described column : columns) {
      String lower = column.field().toLowerCase(Locale.ROOT);
      boolean usable = lower.matches("(?!spl_)[a-z_][a-z_0-9]{0,59}") && taken.add(lower);
      names.add(usable ? column.field() : "spl_c" + (names.size() + 1));
    }
  }

  Product product() {
    return product;
  }

  /** What the SQL calls the query's columns. */
  List<String> names() {
    return names;
  }

  boolean queryHasOrder() {
    return !Collections.disjoint(query.text().words(), ORDERING);
  }

  /**
   * The start of a statement, which names the script's query.
   *
   * @param fenced whether the database must run it just as if it stood alone
   */
  String naming(boolean fenced) {
    return "WITH " + commonTable(QUERY, names, query.text().unterminated() + mark, fenced);
  }

  final String commonTable(String name, List<String> fields, String sql, boolean fenced) {
    String fence = product == Product.H2 ? "" : fenced ? "MATERIALIZED " : "NOT MATERIALIZED ";
    return "\"%s\" (\"%s\") AS %s(%s\n)".formatted(name, String.join("\", \"", fields), fence, sql);
  }

  /** A column, as SPL sees its values. */
  Term column(int position) {
    Described column = columns.get(position);
    String name = names.get(position);
    if (product == Product.SQLITE) {
      return Term.column(name, Query.isConvertedFromSqlite(column) ? Type.OTHER : storedType(name));
    }
    return switch (column.typeName()) {
      case "int2", "int4", "serial", "smallserial", "tinyint", "smallint", "integer" ->
          Term.column(name, Type.INT).withBits(Integer.SIZE);
      case "int8", "bigserial", "bigint" -> Term.column(name, Type.LONG);
      case "float8", "double precision" -> Term.column(name, Type.FLOAT);
      case "numeric", "decimal" -> Term.column(name, Type.DECIMAL).asCanonical(column.hasScale());
      case "bool", "boolean" -> Term.column(name, Type.BOOL);
      case "date" -> Term.column(name, Type.DATE);
      case "timestamp" ->
          product == Product.H2
              ? Term.template(
                  "DATE_TRUNC(MICROSECOND, {})", Type.DATETIME, Term.column(name, Type.OTHER))
              : Term.column(name, Type.DATETIME);
      case "text", "varchar", "character varying" ->
          Term.column(name, comparesTextExactly() ? Type.STRING : Type.OTHER);
      default -> Term.column(name, Type.OTHER);
    };
  }

  /**
   * SQLite enforces no types, so only the values can show a column's. It gives null for NaN, so
   * floats that are infinite, or large enough to become so, are left alone.
   */
  private Type storedType(String name) {
    if (!Collections.disjoint(query.text().words(), COSTLY)) {
      return Type.OTHER;
    }
    String sql =
        """
        %s SELECT group_concat(DISTINCT CASE WHEN typeof("%s") = 'real' AND abs("%2$s") > 1e50
        THEN 'huge' ELSE typeof("%2$s") END) FROM "%s" WHERE "%2$s" IS NOT NULL"""
            .formatted(naming(false), name, QUERY);
    return switch (String.join("", query.ask(new BoundStatement(sql, query.command().values())))) {
      case "integer" -> Type.INT;
      case "real" -> Type.FLOAT;
      case "text" -> comparesTextExactly() ? Type.STRING : Type.OTHER;
      default -> Type.OTHER;
    };
  }

  private boolean comparesTextExactly() {
    String question =
        switch (product) {
          case POSTGRESQL -> "SELECT 1 WHERE current_setting('server_encoding') = 'UTF8'";
          case SQLITE -> "SELECT 1 FROM pragma_encoding WHERE encoding = 'UTF-8'";
          default -> // H2 has one collation for a database, and modes in which '' is null.
              "SELECT 1 FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'MODE'"
                  + " AND SETTING_VALUE = 'REGULAR' AND NOT EXISTS (SELECT 1 FROM"
                  + " INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'COLLATION'"
                  + " AND SETTING_VALUE <> 'OFF' OR SETTING_NAME = 'IGNORECASE'"
                  + " AND SETTING_VALUE <> '0')";
        };
    return !query.ask(new BoundStatement(question, List.of())).isEmpty();
  }

  /** The term, made to compare strings by their code points whatever its collation. */
  Term exact(Term term) {
    if (term.type() != Type.STRING || term.value() != null || product == Product.H2) {
      return term;
    }
    return Term.template(
        product == Product.SQLITE ? "CAST({} AS TEXT) COLLATE BINARY" : "{} COLLATE \"C\"",
        Type.STRING,
        term);
  }

  /** Null if the database could not take the value just as it is. */
  @Nullable Term bound(@Nullable Object value) {
    if (value == null) {
      return Term.NULL;
    }
    String sqlType = sqlTypeOf(value);
    return sqlType == null ? null : Term.bound(value, sqlType);
  }

  private @Nullable String sqlTypeOf(Object value) {
    if (Values.isInteger(value)) {
      return "BIGINT";
    } else if (value instanceof Double real) {
      return Double.isFinite(real) ? "DOUBLE PRECISION" : null;
    } else if (value instanceof String text) {
      // From the surrogates on, Java's order is not that of code points.
      return text.chars().allMatch(c -> c > 0 && c < Character.MIN_SURROGATE) ? "VARCHAR" : null;
    } else if (product == Product.SQLITE) {
      return null;
    } else if (value instanceof BigDecimal exact) {
      int digits = Math.max(exact.precision(), exact.scale());
      return exact.scale() < 0 || digits > 200
          ? null
          : "NUMERIC(" + digits + ", " + exact.scale() + ")";
    } else if (value instanceof LocalDate day) {
      return isCommonYear(day.getYear()) ? "DATE" : null;
    } else if (value instanceof LocalDateTime moment) {
      return isCommonYear(moment.getYear()) ? "TIMESTAMP" : null;
    }
    return value instanceof Boolean ? "BOOLEAN" : null;
  }

  private static boolean isCommonYear(int year) {
    return year >= 1 && year <= 9999;
  }
}
