package dev.spar.core.kernel;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Lists;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Index;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.PicksMember;
import dev.spar.core.function.PicksRange;
import dev.spar.core.function.Quantifies;
import dev.spar.core.group.Length;
import dev.spar.core.group.Total;
import dev.spar.core.kernel.Level.Place;
import dev.spar.core.kernel.Val.Boxed;
import dev.spar.core.kernel.Val.Coded;
import dev.spar.core.kernel.Val.Word;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.FirstMatch;
import dev.spar.core.step.Select;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Spells out work on a group or a window as a loop inside the kernel's own, so that a million small
 * groups cost no call and no sequence each.
 */
final class GroupCode {
  private final Generator generator;
  private final Code code;
  final AggregateCode aggregates;

  GroupCode(Generator generator) {
    this.generator = generator;
    code = generator.code;
    aggregates = new AggregateCode(generator, this);
  }

  static View view(Coded list, Code code) {
    String offsets = code.hoist("int[]", list.pool() + ".offsets()");
    String from =
        code.let("int", Input.unless(list.isNull(), "0", offsets + "[" + list.code() + "]"));
    String to =
        code.let("int", Input.unless(list.isNull(), "0", offsets + "[" + list.code() + " + 1]"));
    return new View(Input.items(list, code), from, to, list.isNull(), null, List.of(), list);
  }

  @Nullable View view(Val sequence) {
    return sequence instanceof Coded list && list.sample() instanceof Lists
        ? view(list, code)
        : sequence instanceof View view ? view : null;
  }

  /** Null if the call is not one that is spelled out. */
  @Nullable Val call(MemberCall call, Val receiver, Level level) {
    Invocation form = call.formOnSequence();
    View view =
        form == null || !form.operands().stream().allMatch(Constant.class::isInstance)
            ? null
            : view(receiver);
    if (form == null || view == null) {
      return null;
    }
    if (form.method().isAnnotationPresent(PicksMember.class)
        && hasNoOptions(form)
        && view.stages().isEmpty()) {
      return ((Constant) form.operands().get(0)).value() instanceof Integer position
          ? member(view, position)
          : null;
    }
    if (form.method().isAnnotationPresent(PicksRange.class)) {
      return rest(form, view);
    }
    Object step = form.makesStep() ? form.invoke(null, generator.sample) : null;
    boolean pure = form.loopOperands().stream().allMatch(body -> body.traits().isPure());
    Quantifies quantifier = form.method().getAnnotation(Quantifies.class);
    if (quantifier != null && pure && form.loopOperands().size() == 1) {
      return quantified(quantifier.all(), form.loopOperands().get(0), view, level);
    }
    if (!pure && !(step instanceof Total && view.stages().isEmpty())) {
      throw new Unsupported("has effects whose order one loop would change");
    }
    if (step instanceof Select select) {
      return view.then(new View.Stage(select.condition().expr(), true));
    } else if (step instanceof Evaluate evaluate) {
      return view.then(new View.Stage(evaluate.value().expr(), false));
    } else if (step instanceof FirstMatch first) {
      return first(view.then(new View.Stage(first.condition().expr(), true)), level);
    } else if (step instanceof Length) {
      return length(view, level);
    }
    return step instanceof Total total
        ? aggregates.aggregate(total.aggregate(), view, level)
        : null;
  }

  private @Nullable View rest(Invocation form, View view) {
    if (!(view.stages().isEmpty()
        && form.operands().size() == 1
        && form.arguments().get(0) instanceof Argument.Unevaluated first
        && ((Constant) first.expr()).value() instanceof Integer position
        && position >= 1)) {
      return null;
    }
    String from =
        code.let(
            "int",
            view.from()
                + " + Math.min("
                + (position - 1)
                + ", "
                + view.to()
                + " - "
                + view.from()
                + ")");
    return new View(view.items(), from, view.to(), view.isNull(), view.field(), List.of());
  }

  /**
   * The receiver as a function can take it. One that gives a scalar cannot keep the sequence, so it
   * gets a copy, which no one has to remember.
   */
  Val readable(MemberCall call, Val receiver, Level level) {
    Invocation form = call.formOnSequence();
    View view =
        form == null || form.makesStep() || !CallCode.givesScalar(call) ? null : view(receiver);
    if (view == null) {
      return receiver;
    }
    String members = view.items().variable() + ".slice(" + view.from() + ", " + view.to() + ")";
    if (view.field() != null || !view.stages().isEmpty()) {
      String builder =
          code.let(
              "ColumnBuilder",
              "new ColumnBuilder(Math.min(64, " + view.to() + " - " + view.from() + "))");
      forEach(view, level, each -> code.line(builder + ".add(" + each.member().boxed() + ");"));
      members = builder + ".build()";
    }
    return new Boxed(Type.SEQUENCE, code.let("Object", "new Seq(" + members + ")"), view.isNull());
  }

  private static boolean hasNoOptions(Invocation form) {
    return !form.arguments().contains(new Argument.Fixed(true));
  }

  Val index(Index index, Level level) {
    Val target = generator.receiver(index.target(), level);
    Val position = generator.operand(index.position(), level);
    View view = view(target);
    if (target instanceof Boxed fixed && fixed.sample() instanceof Seq members) {
      Input items =
          new Input(
              code.hoist("Column", "Guards.members(" + fixed.value() + ")"), members.column());
      view =
          new View(
              items,
              "0",
              code.hoist("int", items.variable() + ".size()"),
              Val.NEVER,
              null,
              List.of());
    }
    if (view == null
        || !view.stages().isEmpty()
        || !(position instanceof Word number)
        || !number.type().isInteger()) {
      return new Boxed(
          Type.OTHER,
          code.let("Object", "MemberAccess.at(" + target.boxed() + ", " + position.boxed() + ")"));
    }
    String absent = Val.either(view.isNull(), number.isNull());
    code.line(
        "Primitives.check("
            + absent
            + " || ("
            + number.value()
            + " >= 1 && "
            + number.value()
            + " <= "
            + view.to()
            + " - "
            + view.from()
            + "));");
    return read(view, code.let("int", view.from() + " + (int) " + number.value() + " - 1"), absent);
  }

  private Val member(View view, int position) {
    String index =
        code.let(
            "long",
            (position < 0
                ? view.to() + " + (" + position + "L)"
                : view.from() + " + " + (position - 1L) + "L"));
    return read(
        view,
        "(int) " + index,
        code.let("boolean", index + " < " + view.from() + " || " + index + " >= " + view.to()));
  }

  private Val read(View view, String index, String absent) {
    Val item = view.items().read(index, absent, code);
    return view.field() == null ? item : generator.fields.field(item, view.field());
  }

  /** Emits a loop whose body is given each member that comes through. */
  void forEach(View view, Level outer, Consumer<Level> body) {
    String index = code.name();
    forEach(view, outer, index, view.from(), index + "++", body);
  }

  /** Likewise for just the members that a start and a step lead to. */
  void forEach(
      View view, Level outer, String index, String start, String step, Consumer<Level> body) {
    StringBuilder entry = code.hole();
    code.line(
        "for (int "
            + index
            + " = "
            + start
            + "; "
            + index
            + " < "
            + view.to()
            + "; "
            + step
            + ") {");
    Place place =
        new Place(
            view.items(),
            index,
            view.from(),
            view.to(),
            "(" + index + " - " + view.from() + " + 1)");
    Level level =
        new Level(
            item(view, index, outer), view.field() == null ? place : null, null, outer, entry);
    for (View.Stage stage : view.stages()) {
      Val member = level.member();
      if (stage.filters()) {
        code.line(
            "if (!"
                + code.let("boolean", generator.operand(stage.expr(), level).truth())
                + ") continue;");
      } else {
        member = generator.value(stage.expr(), level);
      }
      level = new Level(member, null, null, outer, entry);
    }
    body.accept(level);
    code.line("}");
  }

  /** A member of a loop. If that is over the kernel's own groups, their fields may be gathered. */
  private Val item(View view, String index, Level outer) {
    Level own = outer.outermost();
    if (!(own.member() instanceof Coded group
        && group.equals(view.list())
        && own.requirePlace().members().sample() instanceof CodedColumn groups
        && groups.explicitCodes() == null
        && Guards.isScattered(view.items().sample()))) {
      return read(view, index, Val.NEVER);
    }
    String column = "((CodedColumn) " + own.requirePlace().members().variable() + ")";
    code.guard("check(" + column + ".explicitCodes() == null)");
    String bound = group.pool() + ".offsets()[" + column + ".first() + ";
    Input.Gather how =
        new Input.Gather(
            group.pool() + ".field",
            code.hoist("int", bound + "from]"),
            code.hoist("int", bound + "to]"));
    return view.items().gathering(how).read(index, Val.NEVER, code);
  }

  private Val first(View view, Level outer) {
    PhiValue result = new PhiValue(code);
    forEach(
        view,
        outer,
        level -> {
          result.set(level.member());
          code.line("break;");
        });
    return result.finish(true);
  }

  private Val quantified(boolean all, Expr condition, View view, Level outer) {
    String result = code.let("boolean", String.valueOf(all));
    forEach(
        view,
        outer,
        level -> {
          code.line(result + " = " + generator.operand(condition, level).truth() + ";");
          code.line("if (" + result + " != " + all + ") break;");
        });
    return new Word(
        Type.BOOL, code.let("boolean", result + " && !" + view.isNull()), view.isNull());
  }

  Val length(View view, Level outer) {
    if (view.stages().isEmpty()) {
      return new Word(Type.INT, code.let("long", view.to() + " - " + view.from()), view.isNull());
    }
    String count = code.let("long", "0L");
    forEach(view, outer, level -> code.line(count + "++;"));
    return new Word(Type.INT, count, view.isNull());
  }
}
