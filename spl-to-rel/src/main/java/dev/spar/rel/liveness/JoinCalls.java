package dev.spar.rel.liveness;

import dev.spar.core.expr.Expr;
import dev.spar.core.function.Argument;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of the calls that join tables, without evaluating them. */
public final class JoinCalls {
  /**
   * One operand of {@code join()}.
   *
   * @param name the field of the result that holds its member
   */
  record Operand(Expr table, String name, List<Expr> keys) {}

  /** A field that a lookup adds; its value may be left out. */
  record Added(@Nullable Expr value, @Nullable FieldName name) {}

  /**
   * One section of {@code switch} or {@code P.join}.
   *
   * @param switched the field that {@code switch} replaces, and then its time field
   * @param matched what the dimension is matched on; none for its key
   */
  record Section(
      List<FieldName> switched,
      List<Expr> keys,
      Expr dimension,
      List<Expr> matched,
      List<Added> added) {}

  private JoinCalls() {}

  /** The tables that a call evaluates just once and can take as inputs of its own plan. */
  public static List<Expr> tablesOf(Expr expr) {
    if (expr instanceof MemberCall call) {
      return sectionsOf(call).stream().map(Section::dimension).toList();
    }
    return expr instanceof FunctionCall call
        ? operandsOf(call.invocation()).stream().map(Operand::table).toList()
        : List.of();
  }

  /** None unless it is a {@code join()} without options. */
  static List<Operand> operandsOf(Invocation form) {
    if (form.declaration().records() != SplFunction.Records.JOINS
        || form.arguments().contains(new Argument.Fixed(true))
        || !(form.arguments().get(0) instanceof Argument.Repeated given)) {
      return List.of();
    }
    List<Operand> operands = new ArrayList<>();
    for (Argument operand : given.elements()) {
      List<Expr> tables = new ArrayList<>();
      List<Expr> keys = new ArrayList<>();
      operand.collect(tables, keys);
      List<FieldName> names = ExprAnalysis.namesIn(operand);
      for (Expr table : tables) {
        operands.add(
            new Operand(table, names.isEmpty() ? table.defaultName() : names.get(0).name(), keys));
      }
    }
    return operands;
  }

  /** None unless it is a lookup in which every section has a dimension. */
  static List<Section> sectionsOf(MemberCall call) {
    Invocation form = call.formOnSequence();
    if (form == null
        || form.declaration().records() != SplFunction.Records.LOOKS_UP
        || !(form.arguments().get(0) instanceof Argument.Repeated given)) {
      return List.of();
    }
    List<Section> sections = new ArrayList<>();
    for (Argument section : given.elements()) {
      List<Argument> parts =
          section instanceof Argument.Compound compound ? compound.components() : List.of();
      if (parts.size() == 4 && parts.get(2) instanceof Argument.Unevaluated dimension) {
        sections.add(
            new Section(
                ExprAnalysis.namesIn(section),
                List.of(),
                dimension.expr(),
                loopsIn(parts.get(3)),
                List.of()));
      } else if (parts.size() == 4 && parts.get(1) instanceof Argument.Unevaluated dimension) {
        sections.add(
            new Section(
                List.of(),
                loopsIn(parts.get(0)),
                dimension.expr(),
                loopsIn(parts.get(2)),
                added(parts.get(3))));
      } else {
        return List.of();
      }
    }
    return sections;
  }

  private static List<Added> added(Argument fields) {
    List<Added> added = new ArrayList<>();
    for (Argument field :
        fields instanceof Argument.Repeated list ? list.elements() : List.<Argument>of()) {
      List<Expr> values = loopsIn(field);
      List<FieldName> names = ExprAnalysis.namesIn(field);
      added.add(
          new Added(
              values.isEmpty() ? null : values.get(0), names.isEmpty() ? null : names.get(0)));
    }
    return added;
  }

  private static List<Expr> loopsIn(Argument argument) {
    List<Expr> loops = new ArrayList<>();
    argument.collect(new ArrayList<>(), loops);
    return loops;
  }
}
