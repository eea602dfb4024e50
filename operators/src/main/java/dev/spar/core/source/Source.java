package dev.spar.core.source;

import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operator;
import dev.spar.core.expr.Context;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that can be scanned. A source is immutable: it tells the planner what it can take over by
 * returning another source.
 */
public interface Source {
  /**
   * Opens nothing until the first {@code next()}. Morsel bounds never depend on the thread count.
   */
  Operator scan(Execution run);

  /** For plans: what is read, with no secret in it. */
  String describe();

  /** A rough number, cheap to find; 0 if the source is not there, for the scan will say so. */
  long estimatedRows();

  /** What is stored about its fields, as in a Parquet footer. It reads no rows. */
  default Map<String, FieldStatistics> statistics() {
    return Map.of();
  }

  /** The names of its records' fields; none if it yields other values. May read a header. */
  List<String> fields();

  /** Whether {@link #fields} goes by the first rows, so that later ones may bring more. */
  default boolean mayHaveLateFields() {
    return false;
  }

  /** A source of only these of its fields, given in its own order; or this one, if it cannot. */
  default Source withFields(List<String> names) {
    return this;
  }

  /**
   * A source that may leave out rows which lie outside a range. The filter still runs on the rest.
   */
  default Source within(KeyRange range) {
    return this;
  }

  /** A source that may leave out other rows than these. */
  default Source leading(Leaders wanted) {
    return this;
  }

  /**
   * A source that yields exactly what a pure step would yield on this one's rows; or null, if it
   * cannot do the step's work. The planner offers it each following step until it declines.
   *
   * @param variablesAreFixed whether variables and cells keep their values until the scan ends
   */
  default @Nullable Source absorbing(Step step, Context context, boolean variablesAreFixed) {
    return null;
  }

  /** Whether it has {@link #withFilter}, which pays where fields are stored apart. */
  default boolean canFilter() {
    return false;
  }

  /**
   * A source that yields a selection of the rows which pass, with just the kept fields. It is the
   * last thing that the planner asks of a source.
   */
  default Source withFilter(ScanFilter scanFilter) {
    throw new UnsupportedOperationException();
  }

  /** The loop expressions that a scan evaluates. */
  default List<MemberExpr> expressions() {
    return List.of();
  }

  /** Whether its first rows come cheaply, unlike those of a query that must run first. */
  default boolean maySample() {
    return true;
  }

  /** Whether it may be scanned more than once. */
  default boolean isRepeatable() {
    return true;
  }

  /** Called when a cursor is closed that never scanned it. */
  default void discard() {}

  /** The fields by which its rows are known to ascend. */
  default List<String> order() {
    return List.of();
  }
}
