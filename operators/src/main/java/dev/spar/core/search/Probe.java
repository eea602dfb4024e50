package dev.spar.core.search;

import dev.spar.core.data.Column;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.OuterReads;
import dev.spar.core.expr.Traits;
import dev.spar.core.loop.LoopSite;
import dev.spar.core.loop.MemberExpr;
import org.jspecify.annotations.Nullable;

/** The side of a comparison that is fixed during a search, whose value is looked up in an index. */
final class Probe {
  private static final Seq NO_FIELDS = Seq.of(0);

  private final LoopSite site;
  private final boolean ofFirst;
  private final boolean hasLoops;

  /**
   * @param ofFirst whether it belongs to the first condition, which loops over the table itself
   */
  Probe(Expr expr, boolean ofFirst) {
    this.site = new LoopSite(expr);
    this.ofFirst = ofFirst;
    hasLoops = Dependence.hasLoops(expr);
  }

  /** Thrown when a part with loops of its own turns out to read the member. */
  static final class Varies extends RuntimeException {
    private static final long serialVersionUID = 1;

    Varies() {
      super(null, null, false, false);
    }
  }

  @Nullable Object value(SearchLoops loops) {
    Context loop = loops.of(ofFirst);
    if (!hasLoops) {
      return site.expr().eval(loop);
    }
    OuterReads watch = new OuterReads(loop);
    Object value = site.expr().eval(watch.context());
    Dependence dependence = new Dependence(loops.shape());
    for (OuterReads.Read read : watch.reads()) {
      if (isOfNeighbours(site.expr(), read.node()) || !dependence.isFixed(read, loop)) {
        throw new Varies();
      }
    }
    return value;
  }

  private static boolean isOfNeighbours(Expr whole, Expr node) {
    return (whole instanceof Neighbour neighbour && neighbour.target() == node)
        || whole.operands().stream().anyMatch(part -> isOfNeighbours(part, node))
        || whole.loopOperands().stream().anyMatch(part -> isOfNeighbours(part, node));
  }

  boolean hasLoops() {
    return hasLoops;
  }

  /** Its value in the search of each member in a range of the loop around the search. */
  Column values(Context outer, int from, int to) {
    MemberExpr value = site.in(outer);
    if (!site.expr().traits().has(Traits.Flag.OUTER_LOOP)) {
      return value.valuesIn(outer, from, to);
    }
    // get() counts the search's own loop, so each member gets a loop over one number in its place.
    Lists standIns =
        new Lists(NO_FIELDS.column().gather(new int[to - from]), Ints.range(0, to - from + 1));
    return value.valuesWithin(outer, from, Column.nulls(to - from), standIns);
  }
}
