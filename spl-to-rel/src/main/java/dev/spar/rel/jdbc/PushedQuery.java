package dev.spar.rel.jdbc;

import dev.spar.adapters.jdbc.QuerySource;
import dev.spar.core.data.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to ask of the database in place of a script's query.
 *
 * @param outputs the columns of the answer; or, if there are measures, the keys of its groups
 * @param keepsOrder whether rows that tie, and groups, must come in the order of the query
 * @param limit how many rows at most; negative for all
 */
record PushedQuery(
    Term condition,
    List<PushedQuery.Output> outputs,
    @Nullable List<PushedQuery.Measure> measures,
    List<PushedQuery.Key> order,
    boolean keepsOrder,
    int limit) {
  /** A column, read as the type of its term unless that is {@code OTHER}. */
  record Output(String field, Term term) {}

  enum Function {
    COUNT,
    COUNT_DISTINCT,
    SUM,
    MIN,
    MAX
  }

  record Measure(String field, Function function, Term argument) {
    Type type() {
      return switch (function) {
        case COUNT, COUNT_DISTINCT -> Type.INT;
        case SUM -> argument.type().isInteger() ? Type.LONG : argument.type();
        case MIN, MAX -> argument.type();
      };
    }
  }

  record Key(Term term, boolean descends, boolean nullsLast) {}

  /** The fields of the answer, and what to read them as. */
  List<QuerySource.Named> columns() {
    List<QuerySource.Named> columns = new ArrayList<>();
    outputs.forEach(
        output -> columns.add(new QuerySource.Named(output.field(), output.term().type())));
    if (measures != null) {
      measures.forEach(
          measure -> columns.add(new QuerySource.Named(measure.field(), measure.type())));
    }
    return columns;
  }
}
