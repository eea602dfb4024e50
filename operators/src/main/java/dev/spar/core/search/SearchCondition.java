package dev.spar.core.search;

import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.SequenceOf;
import dev.spar.core.function.Argument;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.job.Settings;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.search.Dependence.Kind;
import dev.spar.core.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conditions of a search, taken apart into what an index can answer: equalities and ranges
 * between the member's own values and fixed ones, and filters on the member alone.
 */
final class SearchCondition {
  /** The member's value must lie below the probe's, or above it. */
  record Bound(Probe probe, boolean upper, boolean strict) {}

  private record Range(Expr own, Object identity, Bound bound) {}

  /** Searches whose layouts are equal share an index. */
  private record Layout(
      List<Object> keys,
      @Nullable Object order,
      @Nullable Object reach,
      List<Expr> filters,
      @Nullable Settings settings) {}

  final List<Expr> keys = new ArrayList<>();

  /** The probes of the keys, then of the bounds, then of the reach. */
  final List<Probe> probes = new ArrayList<>();

  final List<Expr> filters = new ArrayList<>();

  /** What the rows of each key are sorted by, and the bounds on it. */
  @Nullable Expr order;

  final List<Bound> bounds = new ArrayList<>();

  /** The other end of an interval that starts at {@link #order}, and its lower bound. */
  @Nullable Expr reach;

  @Nullable Bound reachBound;

  /** Whether the first key's probe gives a sequence of values, any of which may match. */
  boolean firstKeyIsInList;

  /**
   * The branches of an {@code ||} in the first condition, if nothing else in it narrows a search.
   */
  List<Expr> alternatives = List.of();

  private @Nullable Expr listed;
  private @Nullable Probe list;
  private final List<Expr> conditions;
  private final Settings settings;
  private final boolean loopsMayBeFixed;
  private final Dependence first;
  private final Dependence later;
  private final Layout layout;
  private final List<Range> ranges = new ArrayList<>();
  private boolean exact = true;
  private boolean varies;
  private boolean hasVaryingKey;

  private SearchCondition(List<Expr> conditions, SearchLoops loops, boolean loopsMayBeFixed) {
    this.conditions = conditions;
    this.loopsMayBeFixed = loopsMayBeFixed;
    settings = loops.outer().job().settings();
    first = new Dependence(loops.shape());
    later = new Dependence(loops.shape());
    for (int i = 0; i < conditions.size(); i++) {
      addTerm(conditions.get(i), i == 0, loops);
    }
    if (!hasVaryingKey && listed != null) {
      keys.add(0, listed);
      probes.add(0, Objects.requireNonNull(list));
      firstKeyIsInList = true;
      varies = true;
    }
    alternatives = varies ? List.of() : alternatives;
    chooseOrder();
    bounds.forEach(bound -> probes.add(bound.probe));
    if (reachBound != null) {
      probes.add(reachBound.probe);
    }
    List<Object> parts = keys.stream().map(loops::identityOf).toList();
    boolean computed = ownParts().stream().anyMatch(own -> loops.identityOf(own) == own);
    layout =
        new Layout(
            parts,
            order == null ? null : loops.identityOf(order),
            reach == null ? null : loops.identityOf(reach),
            filters,
            computed ? settings : null); // A function may read the job's time zone or formats.
  }

  /** The analysis that an earlier search left, if it holds, or else a new one. */
  static SearchCondition of(List<MemberExpr> conditions, SearchLoops loops) {
    MemberExpr last = conditions.get(conditions.size() - 1);
    return last.analysis() instanceof SearchCondition known && known.holds(conditions, loops)
        ? known
        : analyse(conditions, loops, true);
  }

  static SearchCondition analyse(
      List<MemberExpr> conditions, SearchLoops loops, boolean loopsMayBeFixed) {
    SearchCondition fresh =
        new SearchCondition(
            conditions.stream().map(MemberExpr::expr).toList(), loops, loopsMayBeFixed);
    conditions.get(conditions.size() - 1).keepAnalysis(fresh);
    return fresh;
  }

  private boolean holds(List<MemberExpr> now, SearchLoops loops) {
    return now.size() == conditions.size()
        && now.get(0).expr() == conditions.get(0)
        && (layout.settings == null || settings == loops.outer().job().settings())
        && first.holds(loops.shape(), loops.of(true))
        && (now.size() == 1 || later.holds(loops.shape(), loops.of(false)));
  }

  private Kind kindOf(Expr expr, boolean ofFirst, SearchLoops loops) {
    return !loopsMayBeFixed && Dependence.hasLoops(expr)
        ? Kind.MIXED
        : (ofFirst ? first : later).of(expr, loops.of(ofFirst));
  }

  private void addTerm(Expr term, boolean ofFirst, SearchLoops loops) {
    if (term instanceof Logic logic && logic.isConjunction()) {
      logic.operands().forEach(part -> addTerm(part, ofFirst, loops));
    } else if (term instanceof Comparison comparison) {
      addComparison(comparison, ofFirst, loops);
    } else if (term instanceof FunctionCall call
        && isBetween(call.invocation())
        && kindOf(call, ofFirst, loops) != Kind.OWN) {
      List<Expr> operands = call.operands();
      List<Argument> arguments = call.invocation().arguments();
      Argument given = new Argument.Fixed(true);
      Comparison.Kind low =
          arguments.get(3).equals(given) ? Comparison.Kind.GREATER : Comparison.Kind.AT_LEAST;
      Comparison.Kind high =
          arguments.get(4).equals(given) ? Comparison.Kind.LESS : Comparison.Kind.AT_MOST;
      addTerm(
          new Comparison(term.location(), low, operands.get(0), operands.get(1)), ofFirst, loops);
      addTerm(
          new Comparison(term.location(), high, operands.get(0), operands.get(2)), ofFirst, loops);
    } else if (!(term instanceof Constant constant && Values.isTrue(constant.value()))) {
      Kind kind = kindOf(term, ofFirst, loops);
      addOther(term, kind);
      if (kind == Kind.MIXED && ofFirst && term instanceof Logic) {
        alternatives = term.operands();
      } else if (term instanceof MemberCall call
          && isContain(call)
          && kindOf(call.receiver(), ofFirst, loops) == Kind.FIXED
          && kindOf(call.operands().get(1), ofFirst, loops) == Kind.OWN) {
        listed = call.operands().get(1);
        list = new Probe(call.receiver(), ofFirst);
      }
    }
  }

  private static boolean isBetween(Invocation form) {
    return form.name().equals("between")
        && form.method().getReturnType() == boolean.class
        && form.operands().size() == 3;
  }

  private static boolean isContain(MemberCall call) {
    Invocation form = call.formOnSequence();
    return form != null
        && form.name().equals("contain")
        && call.operands().size() == 2
        && !form.arguments().contains(new Argument.Fixed(true));
  }

  private void addComparison(Comparison term, boolean ofFirst, SearchLoops loops) {
    Comparison.Kind operator = term.kind();
    Kind left = kindOf(term.left(), ofFirst, loops);
    Kind right = kindOf(term.right(), ofFirst, loops);
    Expr own = left == Kind.OWN ? term.left() : term.right();
    Expr fixed = left == Kind.OWN ? term.right() : term.left();
    Kind other = left == Kind.OWN ? right : right == Kind.OWN ? left : Kind.MIXED;
    if (operator == Comparison.Kind.EQUAL && (other == Kind.FIXED || other == Kind.CONSTANT)) {
      hasVaryingKey |= other == Kind.FIXED;
      varies |= hasVaryingKey;
      addKey(own, fixed, ofFirst);
    } else if (!operator.isEquality() && other == Kind.FIXED) {
      varies = true;
      Comparison.Kind ofOwn = left == Kind.OWN ? operator : operator.mirrored();
      boolean upper = ofOwn == Comparison.Kind.LESS || ofOwn == Comparison.Kind.AT_MOST;
      boolean strict = ofOwn == Comparison.Kind.LESS || ofOwn == Comparison.Kind.GREATER;
      Object identity = loops.identityOf(own);
      ranges.add(
          new Range(
              own,
              identity instanceof String ? identity : own.toString(),
              new Bound(new Probe(fixed, ofFirst), upper, strict)));
    } else {
      addOther(term, left.and(right));
    }
  }

  private void addKey(Expr own, Expr fixed, boolean ofFirst) {
    if (own instanceof SequenceOf
        && fixed instanceof SequenceOf
        && own.operands().size() == fixed.operands().size()) {
      exact = false; // Members of sequences compare without reading a text as a date.
      for (int i = 0; i < own.operands().size(); i++) {
        addKey(own.operands().get(i), fixed.operands().get(i), ofFirst);
      }
    } else {
      keys.add(own);
      probes.add(new Probe(fixed, ofFirst));
    }
  }

  private void addOther(Expr term, Kind kind) {
    if (kind == Kind.OWN) {
      filters.add(term);
    } else {
      exact = false;
    }
  }

  /** Prefers a value that is bounded on both sides, and then one with an upper bound. */
  private void chooseOrder() {
    Range chosen = null;
    int best = 0;
    for (Range range : ranges) {
      int score = (isBounded(range, true) ? 2 : 0) + (isBounded(range, false) ? 1 : 0);
      if (score > best) {
        best = score;
        chosen = range;
      }
    }
    for (Range range : ranges) {
      if (chosen != null && range.identity.equals(chosen.identity)) {
        order = chosen.own;
        bounds.add(range.bound);
      } else {
        exact = false;
        if (reach == null && !range.bound.upper) {
          reach = range.own;
          reachBound = range.bound;
        }
      }
    }
  }

  private boolean isBounded(Range range, boolean upper) {
    return ranges.stream()
        .anyMatch(other -> other.identity.equals(range.identity) && other.bound.upper == upper);
  }

  /** All the expressions whose values its index holds. */
  List<Expr> ownParts() {
    List<Expr> parts = new ArrayList<>(keys);
    parts.addAll(filters);
    Stream.of(order, reach).filter(Objects::nonNull).forEach(parts::add);
    return parts;
  }

  Object layout() {
    return layout;
  }

  boolean isIndexable() {
    return !keys.isEmpty() || order != null;
  }

  /** Whether all the rows that its index finds are matches. */
  boolean isExact() {
    return exact;
  }

  /**
   * Whether it looks for a value that is simply given, such as a script's parameter. A script that
   * makes just this search may then still be run again and again on a shared table.
   */
  boolean hasParameter() {
    return varies && !firstKeyIsInList && probes.stream().noneMatch(Probe::hasLoops);
  }

  Dependence ofFirstCondition() {
    return first;
  }

  Dependence ofLaterConditions() {
    return later;
  }
}
