package dev.spar.core.function;

import dev.spar.core.data.Seq;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Traits;
import dev.spar.core.function.SplFunction.OnCursor;
import dev.spar.core.function.SplFunction.Records;
import dev.spar.core.plan.Plan;
import dev.spar.core.step.Step;
import dev.spar.core.stream.Flow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One form of a function, matched to the arguments of one call site. */
public final class Invocation {
  private final String name;
  private final Method method;
  private final SplFunction declaration;
  private final @Nullable Class<?> receiverType;
  private final Argument[] arguments;

  /** The arguments, with each list that never changes already made; null until the first call. */
  private volatile Argument @Nullable [] prepared;

  private final boolean makesStep;
  private final boolean isPure;
  private final boolean onSequences;
  private final OnCursor onCursor;
  private final List<Expr> operands = new ArrayList<>();
  private final List<Expr> loopOperands = new ArrayList<>();

  /**
   * @param receiverType the type of the method's first parameter, if that is the receiver
   * @param arguments the other parameters
   */
  public Invocation(
      String name,
      Method method,
      SplFunction declaration,
      @Nullable Class<?> receiverType,
      List<Argument> arguments) {
    this.name = name;
    this.method = method;
    this.declaration = declaration;
    this.receiverType = receiverType;
    this.arguments = arguments.toArray(new Argument[0]);
    makesStep = Step.class.isAssignableFrom(method.getReturnType());
    onSequences = makesStep && !declaration.form().startsWith("cs.");
    onCursor = declaration.cursor();
    isPure = declaration.pure();
    arguments.forEach(argument -> argument.collect(operands, loopOperands));
  }

  public String name() {
    return name;
  }

  public Method method() {
    return method;
  }

  public SplFunction declaration() {
    return declaration;
  }

  public List<Argument> arguments() {
    return List.of(arguments);
  }

  public List<Expr> operands() {
    return operands;
  }

  public List<Expr> loopOperands() {
    return loopOperands;
  }

  public boolean makesStep() {
    return makesStep;
  }

  OnCursor onCursor() {
    return onCursor;
  }

  /** The type of receiver that the method takes; null for a step or a global function. */
  public @Nullable Class<?> receiverType() {
    return receiverType;
  }

  public boolean accepts(Object receiver) {
    if (makesStep) {
      return receiver instanceof Seq
          ? onSequences
          : receiver instanceof Flow && onCursor != OnCursor.NO;
    }
    return receiverType != null && receiverType.isInstance(receiver);
  }

  /** What the function itself adds to the traits of its arguments. */
  Traits traits() {
    if (declaration.records() == Records.OPAQUE) {
      return Traits.opaque();
    }
    if (declaration.pure()) {
      return Traits.NONE;
    }
    for (Expr operand : operands) {
      if (operand.traits().has(Traits.Flag.MEMBER)) {
        return Traits.of(Traits.Flag.EFFECT, Traits.Flag.CAPTURES);
      }
    }
    return Traits.of(Traits.Flag.EFFECT);
  }

  public @Nullable Object invoke(@Nullable Object receiver, Context context) {
    int first = receiverType == null ? 0 : 1;
    @Nullable Object[] values = new Object[first + arguments.length];
    if (first > 0) {
      values[0] = receiver;
    }
    boolean givesNull = false;
    Argument[] ready = prepared(context);
    for (int i = 0; i < ready.length; i++) {
      values[first + i] = ready[i].value(context);
      givesNull |= values[first + i] == Argument.NULL_CALL;
    }
    boolean onSnapshots = isPure && takeSnapshots(values);
    Object result = givesNull ? null : callWith(values);
    return onSnapshots ? Seq.liveOf(result) : result;
  }

  /** Calls the method, given its Java arguments. */
  @Nullable Object callWith(@Nullable Object... values) {
    try {
      return method.invoke(null, values);
    } catch (InvocationTargetException e) {
      throw explained(Objects.requireNonNull(e.getCause()));
    } catch (IllegalAccessException e) {
      throw SplException.from(e);
    }
  }

  /** The plan with this call after it, or null; see {@link SplFunction#onPlan}. */
  @Nullable Plan after(Plan plan, Location call, Context context) {
    List<Class<?>> types = new ArrayList<>(List.of(method.getParameterTypes()));
    types.subList(0, types.size() - arguments.length).clear();
    types.addAll(0, List.of(Plan.class, Location.class));
    List<@Nullable Object> values = new ArrayList<>(List.of(plan, call));
    for (Argument argument : prepared(context)) {
      values.add(argument.value(context));
    }
    try {
      Method maker =
          method
              .getDeclaringClass()
              .getMethod(declaration.onPlan(), types.toArray(new Class<?>[0]));
      return values.contains(Argument.NULL_CALL)
          ? null
          : (Plan) maker.invoke(null, values.toArray());
    } catch (InvocationTargetException e) {
      throw explained(Objects.requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw SplException.from(e);
    }
  }

  /** Gives the function a still view of each sequence that other threads may change. */
  private boolean takeSnapshots(@Nullable Object[] values) {
    boolean taken = false;
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Seq members && members.isGuarded() && !mayKeep(i)) {
        boolean effects = !loopOperands.stream().allMatch(body -> body.traits().isPure());
        values[i] = effects ? members.forEffects() : members.snapshot();
        taken = true;
      }
    }
    return taken;
  }

  /** Whether the method is given a still view of a guarded sequence in this parameter. */
  public boolean takesSnapshotOf(int parameter) {
    return isPure && !mayKeep(parameter);
  }

  /** Whether an argument may become a member of the result, which must then hold the real one. */
  private boolean mayKeep(int parameter) {
    Class<?> result = method.getReturnType();
    return method.getParameterTypes()[parameter] == Object.class
        && (result == Object.class || result == Seq.class || makesStep);
  }

  private Argument[] prepared(Context context) {
    Argument[] ready = prepared;
    if (ready == null) {
      ready = arguments.clone();
      for (int i = 0; i < ready.length; i++) {
        if (ready[i].isSameEachCall() && ready[i].value(context) instanceof List<?> list) {
          ready[i] = new Argument.Fixed(Collections.unmodifiableList(list));
        }
      }
      prepared = ready;
    }
    return ready;
  }

  /** The error for what its method threw. */
  public SplException explained(Throwable failure) {
    Throwable cause =
        failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
    if (cause instanceof IOException) {
      return new SplException(ErrorCode.IO, name + " failed: " + cause.getMessage(), cause);
    }
    if (cause instanceof DateTimeException) {
      return new SplException(
          ErrorCode.OUT_OF_RANGE, name + ": the date or time is out of range", cause);
    }
    boolean ofPlugIn = !method.getDeclaringClass().getName().startsWith("dev.spar.runtime.");
    if (ofPlugIn && !(failure instanceof SplException || failure instanceof VirtualMachineError)) {
      String message = Objects.toString(failure.getMessage(), failure.toString());
      return new SplException(ErrorCode.BAD_ARGUMENT, name + " failed: " + message, failure);
    }
    return SplException.from(failure);
  }
}
