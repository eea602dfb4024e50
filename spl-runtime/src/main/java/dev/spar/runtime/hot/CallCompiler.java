package dev.spar.runtime.hot;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Expr;
import dev.spar.core.function.Aggregates;
import dev.spar.core.function.Appends;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Chainable;
import dev.spar.core.function.FunctionCall;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MeasuresText;
import dev.spar.core.function.MemberCall;
import dev.spar.core.kernel.JavaCompiler;
import dev.spar.core.plan.Plan;
import dev.spar.core.source.Source;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Writes calls of declared functions as Java calls, on arguments that are computed in registers.
 */
final class CallCompiler {
  private final LoopCompiler loop;

  CallCompiler(LoopCompiler loop) {
    this.loop = loop;
  }

  /** False, with nothing written, if the row evaluator must make the call. */
  boolean call(FunctionCall call, String result) {
    Invocation form = call.invocation();
    Aggregates aggregate = form.method().getAnnotation(Aggregates.class);
    boolean greatest = aggregate != null && aggregate.value() == Aggregates.By.GREATEST;
    boolean least = aggregate != null && aggregate.value() == Aggregates.By.LEAST;
    if ((greatest || least) && form.operands().size() > 1) {
      List<String> values = loop.values(form.operands());
      loop.mark(call.location());
      loop.line(result + ".copy(" + values.get(0) + ");");
      values.stream()
          .skip(1)
          .forEach(next -> loop.line(result + ".keepExtreme(" + next + ", " + greatest + ");"));
    } else if (form.method().isAnnotationPresent(MeasuresText.class)
        && loop.hasRegister(form.operands().get(0))) {
      String text = loop.value(form.operands().get(0));
      loop.line("if (" + text + ".holdsRope()) " + result + ".measure(" + text + "); else {");
      invoke(form, null, call, result);
      loop.line("}");
    } else if (isDirect(form)) {
      invoke(form, null, call, result);
    } else {
      return false;
    }
    return true;
  }

  /** Whether it is written for the receivers that loops mostly have: sequences, or else strings. */
  boolean takes(MemberCall call) {
    if (call.shortcut() != null && call.shortcut().beatsCompiling(loop.context())) {
      return false;
    }
    Invocation form = call.formOnSequence();
    if (form == null) {
      Invocation onText = call.formFor("");
      return onText != null && isDirect(onText);
    }
    return isDirect(form) || isLength(call) || isAppend(form);
  }

  void memberCall(MemberCall call, String result) {
    String receiver = loop.copyOf(loop.value(call.receiver()));
    Invocation onSequence = call.formOnSequence();
    Invocation onText = call.formFor("");
    int open = 0;
    if (isLength(call)) {
      loop.line(
          "if ("
              + receiver
              + ".object() instanceof Seq) "
              + result
              + ".setInteger(((Seq) "
              + receiver
              + ".object()).size()); else");
    } else if (onSequence != null && isAppend(onSequence)) {
      append(call, onSequence, receiver, result);
      open++;
    } else if (onSequence != null) {
      onReceiver(call, onSequence, Seq.class, receiver, result);
    }
    if (onText != null && isDirect(onText)) {
      onReceiver(call, onText, String.class, receiver, result);
    }
    loop.line("{");
    loop.mark(call.call());
    loop.line(
        "f.call("
            + result
            + ", "
            + loop.constant(call)
            + ", "
            + receiver
            + "); }"
            + "}".repeat(open));
  }

  private void onReceiver(
      MemberCall call, Invocation form, Class<?> type, String receiver, String result) {
    loop.line("if (" + receiver + ".object() instanceof " + nameOf(type) + ") {");
    invoke(form, receiver + ".object()", call, result);
    loop.line("} else");
  }

  private boolean isLength(MemberCall call) {
    return call.countsMembers(loop.context())
        && !(call.receiver() instanceof Chainable && !loop.isCompiled(call.receiver()));
  }

  private static boolean isDirect(Invocation form) {
    Method method = form.method();
    Class<?> result = method.getReturnType();
    return JavaCompiler.canSee(method.getDeclaringClass())
        && method.getExceptionTypes().length == 0
        && !form.makesStep()
        && form.declaration().onPlan().isEmpty()
        && result != void.class
        && !Source.class.isAssignableFrom(result)
        && !Plan.class.isAssignableFrom(result)
        && form.arguments().stream().allMatch(CallCompiler::isDirect);
  }

  private static boolean isDirect(Argument argument) {
    return argument instanceof Argument.Fixed
        || argument instanceof Argument.Caller
        || argument instanceof Argument.Evaluated;
  }

  /** Does what {@link Invocation#invoke} does. */
  private void invoke(Invocation form, @Nullable String receiver, Expr call, String result) {
    Method method = form.method();
    Class<?>[] types = method.getParameterTypes();
    List<String> actuals = new ArrayList<>();
    if (receiver != null) {
      actuals.add(passed(form, 0, receiver));
    }
    StringJoiner givesNull = new StringJoiner(" || ").add("rounds == null");
    for (Argument argument : form.arguments()) {
      Class<?> type = types[actuals.size()];
      if (argument instanceof Argument.Evaluated evaluated) {
        String value = loop.copyOf(loop.value(evaluated.expr()));
        loop.mark(evaluated.expr().location());
        if (!evaluated.nullable() && type != boolean.class) {
          givesNull.add(value + ".isNull()");
        }
        actuals.add(converted(form, actuals.size(), value, evaluated));
      } else if (argument instanceof Argument.Fixed fixed) {
        actuals.add(
            type == boolean.class
                ? String.valueOf(fixed.fixed())
                : "(" + boxedName(type) + ") " + loop.constant(fixed.fixed()));
      } else {
        actuals.add("f.context");
      }
    }
    boolean pure = form.declaration().pure() && call.traits().isPure();
    boolean alone = pure && !actuals.contains("f.context");
    String java =
        nameOf(method.getDeclaringClass())
            + "."
            + method.getName()
            + "("
            + String.join(", ", actuals)
            + ")";
    loop.mark(call instanceof MemberCall member ? member.call() : call.location());
    loop.line(
        "if (" + givesNull + ") " + result + ".load(null); else {" + (alone ? "" : "f.store();"));
    loop.line("try { " + result + "." + taking(method.getReturnType(), java) + "; }");
    loop.line(
        "catch (RuntimeException e) { throw ((Invocation) "
            + loop.constant(form)
            + ").explained(e); }");
    loop.line((alone ? "" : "f.load();") + "}");
  }

  private String converted(
      Invocation form, int parameter, String register, Argument.Evaluated argument) {
    Class<?> type = form.method().getParameterTypes()[parameter];
    String conversion = "(" + loop.constant(argument.conversion()) + ")";
    if (type == boolean.class) {
      return register + ".isTrue()";
    } else if (type == double.class) {
      return loop.local("double", register + ".asDouble" + conversion);
    } else if (type.isPrimitive()) {
      String number = loop.local("long", register + ".asLong" + conversion);
      return type == int.class ? "Conversion.toInt(" + number + ")" : number;
    }
    String value = loop.local("Object", register + ".boxed()");
    if (type != Object.class) {
      loop.line(
          "if (!("
              + value
              + " instanceof "
              + nameOf(type)
              + ")) "
              + value
              + " = ((Conversion) "
              + conversion
              + ").apply("
              + value
              + ");");
    }
    return passed(form, parameter, value);
  }

  private static String passed(Invocation form, int parameter, String value) {
    Class<?> type = form.method().getParameterTypes()[parameter];
    boolean still = type.isAssignableFrom(Seq.class) && form.takesSnapshotOf(parameter);
    return "(" + nameOf(type) + ") " + (still ? "RegisterFrame.still(" + value + ")" : value);
  }

  private static String taking(Class<?> type, String value) {
    if (type.isPrimitive()) {
      String setter =
          type == int.class
              ? "setInteger"
              : type == long.class ? "setLong" : type == double.class ? "setFloat" : "setBoolean";
      return setter + "(" + value + ")";
    }
    return type == String.class || type == Rec.class
        ? "setObject(" + value + ")"
        : "load(f.result(" + value + "))";
  }

  private boolean isAppend(Invocation form) {
    List<Argument> arguments = form.arguments();
    return form.method().isAnnotationPresent(Appends.class)
        && arguments.get(0) instanceof Argument.Unevaluated position
        && position.expr() instanceof Constant constant
        && Integer.valueOf(0).equals(constant.value())
        && !arguments.contains(new Argument.Fixed(true))
        && arguments.get(1) instanceof Argument.Repeated values
        && values.isSameEachCall()
        && values.elements().size() == form.operands().size() - 1
        && form.operands().stream()
            .allMatch(value -> value.traits().isPure() && loop.isCompiled(value));
  }

  /** Leaves a block open for the call that is made otherwise. */
  private void append(MemberCall call, Invocation form, String receiver, String result) {
    List<Expr> operands = form.operands().subList(1, form.operands().size());
    StringJoiner apart = new StringJoiner(" && ", "(", ")").add("true");
    loop.placesIn(operands)
        .forEach(place -> apart.add("!" + receiver + ".holdsSameSequence(" + place + ")"));
    String done =
        loop.local(
            "boolean",
            receiver
                + ".object() instanceof Seq && (!((Seq) "
                + receiver
                + ".object()).isTable() || "
                + apart
                + ")");
    loop.line("if (" + done + ") { f.sawSequence = false;");
    String values = loop.array(loop.values(operands));
    loop.mark(call.call());
    Method method = form.method();
    loop.line(done + " = !f.sawSequence || !((Seq) " + receiver + ".object()).isTable();");
    loop.line(
        "if ("
            + done
            + ") "
            + nameOf(method.getDeclaringClass())
            + "."
            + method.getAnnotation(Appends.class).value()
            + "((Seq) "
            + receiver
            + ".object(), (java.util.List) "
            + loop.constant(form.arguments().get(1).value(loop.context()))
            + ", "
            + values
            + ", f.context); }");
    loop.line("if (" + done + ") " + result + ".copy(" + receiver + "); else {");
  }

  private static String boxedName(Class<?> type) {
    return nameOf(MethodType.methodType(type).wrap().returnType());
  }

  private static String nameOf(Class<?> type) {
    return type.getCanonicalName();
  }
}
