package dev.spar.rel.rules;

import dev.spar.core.expr.Context;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.Source;
import dev.spar.rel.algebra.Kind;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pattern, one rewrite, and in its Javadoc the reason why that is safe. */
public interface Rewrite {
  Rewrite NARROWING = new FilterToKeyRange();

  /** In the order in which they are tried. */
  List<Rewrite> ALL =
      List.of(
          new AbsorbIntoSource(),
          new FilterBeforeSort(),
          new FilterBeforeCopy(),
          new SortToTop(),
          new FlattenValues(),
          new ContendersBeforeGroup(),
          new ProjectInsideGroups(),
          new GroupToAggregate(),
          new GroupByKnownOrder(),
          NARROWING);

  /**
   * What a rewrite may assume.
   *
   * @param variablesAreFixed whether no cell or variable can change while the plan runs
   * @param narrowed the sources that have been told their key ranges
   */
  record Setting(Context context, boolean variablesAreFixed, Set<Source> narrowed) {
    public Setting(Context context, boolean variablesAreFixed) {
      this(context, variablesAreFixed, Collections.newSetFromMap(new IdentityHashMap<>(2)));
    }
  }

  /** Whether its pattern starts at a node of this kind. */
  boolean startsAt(Kind kind);

  /** A plan with the same result, or null if it does not apply. */
  @Nullable Plan apply(Plan.Apply top, Setting setting);
}
