package dev.spar.rel.jdbc;

import dev.spar.adapters.jdbc.BoundStatement;
import dev.spar.adapters.jdbc.Query;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Field;
import dev.spar.core.loop.MemberExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The join of two queries on one connection, as the query that further SQL builds on. Its rows have
 * no order.
 */
final class JoinDialect extends PushdownDialect {
  /** The types of key that PostgreSQL matches as SPL does, each with a value to stand for null. */
  private static final Map<Type, String> KEYS =
      Map.of(Type.INT, "0", Type.LONG, "0", Type.STRING, "''", Type.DATE, "DATE '2000-01-01'");

  /** One operand. It gives the join just the terms that are asked of it. */
  final class Side implements PushedRows.Value {
    private final String name;
    private final Query query;
    private final PushedRows rows;
    private final List<Term> given = new ArrayList<>();

    private Side(String name, Query query, PushedRows rows) {
      this.name = name;
      this.query = query;
      this.rows = rows;
    }

    /** SQL cannot give a record that the script could tell from its copies. */
    @Override
    public @Nullable Term get() {
      return null;
    }

    @Override
    public @Nullable Term part(Field field) {
      int position = field.in(rows.shape());
      Term term = position < 0 ? null : rows.field(position);
      return term == null
          ? null
          : Term.column(give(term), term.type())
              .withBits(term.bits())
              .asCanonical(term.canonical());
    }

    private String give(Term term) {
      if (!given.contains(term)) {
        given.add(term);
      }
      return name + given.indexOf(term);
    }

    private List<String> columns() {
      return IntStream.range(0, given.size()).mapToObj(i -> name + i).toList();
    }

    private BoundStatement command() {
      List<PushedQuery.Output> outputs =
          given.stream().map(term -> new PushedQuery.Output("", term)).toList();
      return SqlPrinter.print(
          new PushedQuery(rows.condition(), outputs, null, List.of(), false, -1),
          rows.dialect(),
          query.command(),
          true);
    }

    private String definition() {
      return commonTable(name, columns(), command().sql(), false);
    }
  }

  private final Side left;
  private final Side right;
  private final boolean keepsUnmatched;
  private final List<String> matches = new ArrayList<>();

  JoinDialect(
      Query first,
      PushedRows firstRows,
      Query second,
      PushedRows secondRows,
      boolean keepsUnmatched) {
    super(first);
    left = new Side("spl_left", first, firstRows);
    right = new Side("spl_right", second, secondRows);
    this.keepsUnmatched = keepsUnmatched;
  }

  /**
   * Adds a pair of keys, unless the database would match them otherwise. Null matches null, in a
   * spelling that still lets the database hash the keys.
   */
  boolean match(MemberExpr ofLeft, MemberExpr ofRight, boolean variablesAreFixed) {
    Term a = left.rows.valueOf(ofLeft, variablesAreFixed);
    Term b = right.rows.valueOf(ofRight, variablesAreFixed);
    String blank = a == null ? null : KEYS.get(a.type());
    if (a == null || b == null || blank == null || !blank.equals(KEYS.get(b.type()))) {
      return false;
    }
    String test = "COALESCE(%s, %3$s) = COALESCE(%s, %3$s) AND (%1$s IS NULL) = (%2$s IS NULL)";
    matches.add(test.formatted(left.give(exact(a)), right.give(exact(b)), blank));
    return true;
  }

  /** The joined rows, with a field of these names for each side. */
  PushedRows rows(List<String> fields) {
    return new PushedRows(this, Shape.of(fields), List.of(left, right), Term.TRUE, true, false);
  }

  /** The values that the two sides bind, which come before any others. */
  BoundStatement values() {
    List<@Nullable Object> values = new ArrayList<>(left.command().values());
    values.addAll(right.command().values());
    return new BoundStatement("", values);
  }

  @Override
  List<String> names() {
    return Stream.concat(left.columns().stream(), right.columns().stream()).toList();
  }

  @Override
  boolean queryHasOrder() {
    return left.rows.dialect().queryHasOrder() || right.rows.dialect().queryHasOrder();
  }

  @Override
  String naming(boolean fenced) {
    String join =
        "SELECT * FROM spl_left %s spl_right ON %s"
            .formatted(keepsUnmatched ? "LEFT JOIN" : "JOIN", String.join(" AND ", matches));
    return "WITH "
        + String.join(
            ", ", left.definition(), right.definition(), commonTable(QUERY, names(), join, false));
  }
}
