package dev.spar.runtime.library.join;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Tabular;
import dev.spar.core.function.Chainable;
import dev.spar.core.plan.Plan;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Values;
import org.jspecify.annotations.Nullable;

/** The values that a join takes as its inputs. Null counts as empty. */
final class JoinInputs {
  private JoinInputs() {}

  static Seq sequence(@Nullable Object value) {
    if (value == null || value instanceof Seq) {
      return value == null ? Seq.empty() : (Seq) value;
    }
    if (value instanceof Tabular table) {
      return table.asTable();
    }
    if (value instanceof Rec record) {
      return Seq.of(record);
    }
    SplException error =
        SplException.typeMismatch("a sequence is needed to join, not " + Values.describe(value));
    throw value instanceof Cursor ? error.hint("Fetch it, or use joinx.") : error;
  }

  /** A table that a call joins with, which may still be the plan of an earlier cell. */
  static Seq sequence(Expr table, Context context) {
    return sequence(Chainable.finish(table.eval(context), context, table.location()));
  }

  /** Likewise as an input of the join's plan. */
  static Plan plan(Expr table, Context context) {
    Object value =
        table instanceof Chainable chain ? chain.evalChain(context) : table.eval(context);
    return value instanceof Plan plan ? plan : Plan.of(sequence(value));
  }

  /** Also takes all that is left of a cursor. */
  static Plan stream(@Nullable Object value) {
    return value instanceof Cursor cursor ? cursor.take() : Plan.of(sequence(value));
  }
}
