package dev.spar.core.function;

import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Tabular;
import dev.spar.core.expr.Traits;
import dev.spar.core.group.Length;
import dev.spar.core.plan.Plan;
import dev.spar.core.plan.Plans;
import dev.spar.core.step.Evaluate;
import dev.spar.core.step.Step;
import dev.spar.core.stream.Flow;
import dev.spar.core.tuning.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code x.f(...)}: the run-time type of x chooses among the forms that fit the arguments. */
public final class MemberCall extends Expr implements Chainable {
  private static final Seq ANY_SEQUENCE = Seq.empty();

  private final Expr receiver;
  private final Invocation[] forms;
  private final @Nullable Invocation onSequence;
  private final Function<Object, SplException> misfit;
  private final Location call;
  private @Nullable Boolean countsMembers;
  private @Nullable Shortcut shortcut;
  private boolean sawLargeReceiver;

  private final boolean followsNeighbour;
  private volatile boolean soughtOpenWindow;
  private volatile @Nullable OpenWindow openWindow;

  /**
   * @param call the function's name and arguments, without the receiver
   * @param misfit explains why no form takes a receiver
   */
  public MemberCall(
      Location location,
      Location call,
      Expr receiver,
      List<Invocation> forms,
      Function<Object, SplException> misfit) {
    super(location);
    this.call = call;
    this.receiver = receiver;
    this.forms = forms.toArray(new Invocation[0]);
    this.misfit = misfit;
    followsNeighbour =
        receiver instanceof Neighbour
            || (receiver instanceof MemberCall earlier && earlier.followsNeighbour);
    onSequence = formFor(ANY_SEQUENCE);
  }

  public Expr receiver() {
    return receiver;
  }

  /** The place of the function's name and arguments, which its step has in a plan. */
  public Location call() {
    return call;
  }

  /** Every form that the call may take. */
  public List<Invocation> forms() {
    return List.of(forms);
  }

  /** The form that it takes on a sequence, if any. */
  public @Nullable Invocation formOnSequence() {
    return onSequence;
  }

  public @Nullable Invocation formFor(Object value) {
    for (Invocation form : forms) {
      if (form.accepts(value)) {
        return form;
      }
    }
    return null;
  }

  @Override
  public @Nullable Object stepOnMember(Context context) {
    boolean onMember = receiver instanceof Current && receiver.isPartOfMember();
    return onMember
            && onSequence != null
            && onSequence.makesStep()
            && onSequence.operands().isEmpty()
        ? onSequence.invoke(null, context)
        : null;
  }

  public @Nullable Shortcut shortcut() {
    return shortcut;
  }

  /** Whether it has ever been made on a sequence so long that its result is worth remembering. */
  public boolean sawLargeReceiver() {
    return sawLargeReceiver;
  }

  /** For the binder, before the call first runs. */
  public void setShortcut(Shortcut quicker) {
    shortcut = quicker;
  }

  @Override
  public @Nullable Object eval(Context context) {
    Object value = shortcut == null ? Shortcut.NONE : shortcut.value(context, false);
    return value != Shortcut.NONE ? value : evalAsWritten(context);
  }

  /** Its value without its own shortcut. */
  public @Nullable Object evalAsWritten(Context context) {
    return Chainable.finish(call(context, false), context, call);
  }

  @Override
  public @Nullable Object evalChain(Context context) {
    Object value = shortcut == null ? Shortcut.NONE : shortcut.value(context, true);
    return value != Shortcut.NONE ? value : call(context, true);
  }

  /** Null unless it aggregates a window with an open end. */
  public @Nullable OpenWindow openWindow(Context context) {
    if (!followsNeighbour) {
      return null;
    }
    if (!soughtOpenWindow) {
      openWindow = OpenWindow.ofMemberCall(this, context);
      soughtOpenWindow = true;
    }
    return openWindow;
  }

  private @Nullable Object call(Context context, boolean mayDefer) {
    OpenWindow window = openWindow(context);
    Object total = window == null ? OpenWindow.UNKNOWN : window.lookUp(context);
    if (total != OpenWindow.UNKNOWN) {
      return total;
    }
    Object value =
        receiver instanceof Chainable chain ? chain.evalChain(context) : receiver.eval(context);
    try {
      if (!(value instanceof Seq) && value instanceof Plan plan) {
        sawLargeReceiver = true;
        Plan longer = extended(plan, context);
        if (longer != null) {
          return longer instanceof Plan.Apply last && last.step().givesOneValue()
              ? Plans.run(Plans.withReaders(longer, longer.location(), context), context)
              : longer;
        }
        value = Chainable.finish(plan, context, plan.location());
      }
      return value == null ? null : callOn(value, context, mayDefer);
    } catch (SplException e) {
      throw e.at(call);
    }
  }

  /** The plan with this call as its last step, or null if the plan must run first. */
  private @Nullable Plan extended(Plan plan, Context context) {
    // A batch of nulls would not show that its neighbours are records, so a name that is their
    // field would be read from the enclosing loop.
    if (context.isLoop() && plan instanceof Plan.Apply last && last.step() instanceof Evaluate) {
      return null;
    }
    Invocation form = onSequence;
    try {
      if (form != null && !form.declaration().onPlan().isEmpty()) {
        boolean harmless =
            form.operands().stream().allMatch(Effects::changesNothing)
                && form.loopOperands().stream().allMatch(body -> body.traits().isPure());
        return harmless ? form.after(plan, call, context) : null;
      }
      return form != null
              && form.makesStep()
              && isPure(form)
              && form.invoke(null, context) instanceof Step step
              && step.isPure()
          ? plan.then(step, call)
          : null;
    } catch (SplException e) {
      return null; // The arguments would not be evaluated if the plan gave null.
    }
  }

  private static boolean isPure(Invocation form) {
    boolean pure = form.traits().isPure();
    for (Expr operand : form.operands()) {
      pure &= operand.traits().isPure();
    }
    for (Expr operand : form.loopOperands()) {
      pure &= operand.traits().isPure();
    }
    return pure;
  }

  /** The call's result for a receiver that has been evaluated. */
  public @Nullable Object callOn(Object value, Context context, boolean mayDefer) {
    if (!sawLargeReceiver
        && (value instanceof Seq members
                ? members.size()
                : value instanceof Number n ? n.longValue() : 0)
            >= Thresholds.MEMO_MEMBERS) {
      sawLargeReceiver = true;
    }
    if (value instanceof Seq members && countsMembers(context)) {
      return members.size();
    }
    Object target = value;
    Invocation form = value instanceof Seq ? onSequence : formFor(value);
    if (form == null
        && onSequence != null
        && (value instanceof Number || value instanceof Tabular)) {
      form = onSequence;
      target =
          value instanceof Number count ? counting(count, context) : ((Tabular) value).asTable();
    }
    if (form == null) {
      throw misfit.apply(value);
    }
    if (!form.makesStep()) {
      return Chainable.started(form.invoke(target, context), context, call);
    }
    Map<Expr, Object> reused = context.isLoop() ? null : context.scope().reused();
    if (reused != null
        && form.operands().isEmpty()
        && target instanceof Seq members
        && Plans.isSmall(members, context)) {
      Plans.Ready ready = (Plans.Ready) reused.get(this);
      if (ready == null) {
        ready = new Plans.Ready((Step) Objects.requireNonNull(form.invoke(null, context)));
        reused.put(this, ready);
      }
      return ready.apply(members, context);
    }
    if (target instanceof Seq members) {
      return form.invoke(null, context) instanceof Step step
          ? apply(members, step, context, mayDefer)
          : null;
    }
    if (!(form.invoke(null, context.frozen()) instanceof Step step)) {
      throw SplException.badArgument("an argument of " + form.name() + " is null");
    }
    Flow flow = (Flow) target;
    return switch (form.onCursor()) {
      case IMMEDIATE -> flow.consume(step, call, context);
      case NEW_CURSOR -> flow.rearrange(step, call, context);
      default -> flow.attach(step, call);
    };
  }

  /** Whether it gives a sequence's length, which needs no look at the members. */
  public boolean countsMembers(Context context) {
    Boolean known = countsMembers;
    if (known == null) {
      known =
          onSequence != null
              && onSequence.makesStep()
              && onSequence.arguments().isEmpty()
              && onSequence.invoke(null, context) instanceof Length;
      countsMembers = known;
    }
    return known;
  }

  private @Nullable Object apply(Seq members, Step step, Context context, boolean mayDefer) {
    if (mayDefer && !step.givesOneValue() && !step.stopsEarly() && step.isPure()) {
      Plan plan = Plan.of(members);
      if (Plans.isWorthPlanning(plan, context)) {
        return plan.then(step, call);
      }
    }
    return Plans.apply(members, step, call, context);
  }

  private static Seq counting(Number count, Context context) {
    int size = Math.max(0, Conversion.toInt(count.longValue()));
    context.job().memory().requireRoomFor(8L * size);
    return Seq.counting(1, size, 1);
  }

  @Override
  public boolean isPartOfMember() {
    return receiver.isPartOfMember();
  }

  @Override
  protected boolean startsWithFirstOperand() {
    return true;
  }

  @Override
  public List<Expr> operands() {
    List<Expr> operands = new ArrayList<>(List.of(receiver));
    for (Invocation form : forms) {
      form.operands().stream()
          .filter(operand -> !operands.contains(operand))
          .forEach(operands::add);
    }
    return operands;
  }

  @Override
  public List<Expr> loopOperands() {
    List<Expr> operands = new ArrayList<>();
    for (Invocation form : forms) {
      form.loopOperands().stream()
          .filter(operand -> !operands.contains(operand))
          .forEach(operands::add);
    }
    return operands;
  }

  /**
   * Those of the form for sequences if there is one. A cursor is then taken for a sequence, which
   * is safe because a cursor guards itself and no step on one is ever put off or run twice.
   */
  @Override
  protected Traits ownTraits() {
    if (onSequence != null) {
      return onSequence.traits();
    }
    Traits all = Traits.NONE;
    for (Invocation form : forms) {
      all = all.and(form.makesStep() ? Traits.of(Traits.Flag.EFFECT) : form.traits());
    }
    return all;
  }
}
