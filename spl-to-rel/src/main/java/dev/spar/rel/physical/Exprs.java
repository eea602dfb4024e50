package dev.spar.rel.physical;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.Operation;
import dev.spar.core.expr.Prefix;
import dev.spar.core.value.Escapes;
import dev.spar.core.value.Texts;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds SPL expressions that have no text in a script, each with a text for plans to show. */
final class Exprs {
  private static final int LONGEST_TEXT = 400;

  private Exprs() {}

  static Expr notIf(boolean negates, Expr test) {
    return negates
        ? new Prefix(text("!(" + test + ")"), Prefix.Kind.NOT, test)
        : new Prefix(text(test.toString()), Prefix.Kind.NOT, notIf(true, test));
  }

  static Expr equality(boolean equal, Expr left, Expr right) {
    return comparison(equal ? Comparison.Kind.EQUAL : Comparison.Kind.NOT_EQUAL, left, right);
  }

  static Expr comparison(Comparison.Kind kind, Expr left, Expr right) {
    return new Comparison(text(left + kind.symbol() + right), kind, left, right);
  }

  static Expr logic(boolean all, List<Expr> terms) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    Location text =
        text(
            terms.stream()
                .map(Expr::toString)
                .collect(Collectors.joining(all ? " && " : " || ", "(", ")")));
    return all ? Logic.all(text, terms) : Logic.any(text, terms);
  }

  static Expr choice(List<Choice.Branch> branches, Expr otherwise) {
    String cases =
        branches.stream()
            .map(branch -> branch.test() + ":" + branch.result())
            .collect(Collectors.joining(","));
    return new Choice(text("if(" + cases + ";" + otherwise + ")"), null, branches, otherwise);
  }

  static Expr operation(Operation.Kind kind, Expr left, Expr right) {
    return new Operation(text("(" + left + kind.symbol() + right + ")"), kind, left, right);
  }

  static Expr negated(Expr value) {
    return new Prefix(text("-" + value), Prefix.Kind.MINUS, value);
  }

  static String callText(String name, List<Expr> operands) {
    return operands.stream().map(Expr::toString).collect(Collectors.joining(", ", name + "(", ")"));
  }

  static Expr field(String name) {
    return Current.field(Location.of(name), Field.named(name));
  }

  static Expr constant(@Nullable Object value) {
    return new Constant(
        text(
            value == null
                ? "null"
                : value instanceof String string
                    ? Escapes.quote(string)
                    : value instanceof Seq members
                        ? members.size() + " values"
                        : Texts.exact(value)),
        value);
  }

  /** How an expression shows in a plan. It names no cell, so errors point at the query. */
  static Location text(String text) {
    String shown = text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    return Location.of(shown);
  }
}
