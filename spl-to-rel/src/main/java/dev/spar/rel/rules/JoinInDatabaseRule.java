package dev.spar.rel.rules;

import dev.spar.core.plan.Plan;
import dev.spar.core.source.Source;
import dev.spar.rel.algebra.ScriptRel;
import dev.spar.rel.jdbc.DatabaseJoin;
import dev.spar.rel.resolve.Resolver;
import org.jspecify.annotations.Nullable;

/**
 * Lets a database do a join of two of its queries, and the steps after it. Safe because it promises
 * the same rows in the same order.
 */
final class JoinInDatabaseRule extends ScriptRule<ScriptRel, ScriptRel> {
  JoinInDatabaseRule() {
    super(JoinInDatabaseRule::new, "JoinInDatabaseRule", ScriptRel.class, ScriptRel.class);
  }

  @Override
  @Nullable ScriptRel rewrite(ScriptRel top, ScriptRel input, Resolver resolver) {
    Source joined =
        DatabaseJoin.of(
            top.toPlan(), top.fields(), resolver.context(), resolver.variablesAreFixed());
    return joined == null ? null : resolver.resolve(new Plan.Scan(joined, top.location()));
  }
}
