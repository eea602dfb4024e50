package dev.spar.rel.liveness;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Shape;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Choice;
import dev.spar.core.expr.Comma;
import dev.spar.core.expr.Comparison;
import dev.spar.core.expr.Constant;
import dev.spar.core.expr.Current;
import dev.spar.core.expr.Dot;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Field;
import dev.spar.core.expr.Index;
import dev.spar.core.expr.Logic;
import dev.spar.core.expr.LoopValue;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Neighbour;
import dev.spar.core.expr.Prefix;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Traits.Flag;
import dev.spar.core.function.Argument;
import dev.spar.core.function.Call;
import dev.spar.core.function.Hideable;
import dev.spar.core.function.Invocation;
import dev.spar.core.function.MemberCall;
import dev.spar.core.function.SplFunction;
import dev.spar.core.join.MemberValue;
import dev.spar.core.loop.FieldName;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.Step;
import dev.spar.core.stream.Cursor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows marked values through expressions. */
public class ExprFlow {
  private static final Rec ANY_RECORD = Rec.of(Shape.of(), new Object[0]);

  protected final LiveFields reach;
  private final StepFlow steps;

  public ExprFlow(LiveFields reach) {
    this.reach = reach;
    steps = new StepFlow(reach, this);
  }

  StepFlow steps() {
    return steps;
  }

  /** Whether the expression's value may be marked. */
  public boolean follow(Expr expr, LoopNest nest) {
    Traits traits = expr.traits();
    reach.expose(nest.any() && (traits.has(Flag.OPAQUE) || traits.has(Flag.NUMBERED_FIELD)));
    if (reach.isEverything()) {
      return false;
    } else if (expr instanceof Name name) {
      boolean unbound =
          !name.variable().exists(reach.context().scope()) && !name.isField(reach.context());
      return reach.read(name.field().name(), nest.member() && nest.onlyMarked() && unbound);
    } else if (expr instanceof Dot dot) {
      return field(dot.field(), follow(dot.receiver(), nest));
    } else if (expr instanceof Current current) {
      return current(current, nest);
    } else if (expr instanceof Neighbour neighbour) {
      return neighbour(neighbour, nest);
    } else if (expr instanceof Index index) {
      inspect(index.position(), nest);
      return follow(index.target(), nest);
    } else if (expr instanceof MemberCall call) {
      return memberCall(call, nest);
    } else if (expr instanceof Call call && isPlainJoin(call.invocation())) {
      return join(call.invocation(), nest);
    } else if (expr instanceof Hideable hideable) {
      boolean member = reach.read(hideable.variable().name(), false);
      return follow(hideable.call(), nest) || member;
    } else if (expr instanceof Choice choice) {
      return choice(choice, nest);
    } else if (expr instanceof Comma) {
      boolean last = false;
      for (Expr part : expr.operands()) {
        last = follow(part, nest);
      }
      return last;
    } else if (onlyTests(expr)) {
      expr.operands().forEach(operand -> follow(operand, nest));
      return false;
    }
    reach.expose(expr instanceof MemberValue && nest.member());
    if (expr instanceof Call call) {
      names(call.invocation()).forEach(name -> reach.passAsName(name.name()));
    }
    expr.operands().forEach(operand -> inspect(operand, nest));
    expr.loopOperands().forEach(body -> inspect(body, nest.enter(false)));
    return false;
  }

  /** Follows an expression whose value is looked at as a whole. */
  public void inspect(Expr expr, LoopNest nest) {
    reach.expose(follow(expr, nest));
  }

  /** Whether it only asks if its operands are null or true. */
  private static boolean onlyTests(Expr expr) {
    return expr instanceof Logic
        || (expr instanceof Prefix prefix && prefix.kind() == Prefix.Kind.NOT)
        || (expr instanceof Comparison comparison
            && comparison.kind().isEquality()
            && (isNull(comparison.left()) || isNull(comparison.right())));
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Constant constant && constant.value() == null;
  }

  private boolean field(Field field, boolean ofMarked) {
    reach.expose(ofMarked && field.isNumbered());
    return reach.read(field.name(), ofMarked);
  }

  private boolean current(Current current, LoopNest nest) {
    boolean marked = current.operands().isEmpty() ? nest.member() : nest.any();
    for (Expr operand : current.operands()) {
      marked |= follow(operand, nest);
    }
    Field field = current.field();
    return field != null ? field(field, marked) : marked && !current.isPosition();
  }

  private boolean neighbour(Neighbour neighbour, LoopNest nest) {
    Expr target = neighbour.target();
    neighbour.operands().stream().skip(1).forEach(offset -> inspect(offset, nest));
    boolean namesLoop =
        target instanceof Name name
            ? name.variable().exists(reach.context().scope())
            : !(target instanceof LoopValue);
    return follow(target, nest) || (namesLoop && nest.any());
  }

  /** Marked records must not mix with others, which may have had the same structure. */
  private boolean choice(Choice choice, LoopNest nest) {
    Expr subject = choice.subject();
    if (subject != null) {
      inspect(subject, nest);
    }
    List<Expr> results = new ArrayList<>(List.of(choice.otherwise()));
    for (Choice.Branch branch : choice.branches()) {
      reach.expose(follow(branch.test(), nest) && subject != null);
      results.add(branch.result());
    }
    boolean marked = false;
    boolean other = false;
    for (Expr result : results) {
      boolean own = follow(result, nest);
      marked |= own;
      other |= !own && !(result instanceof Constant);
    }
    reach.expose(marked && other);
    return marked;
  }

  private boolean memberCall(MemberCall call, LoopNest nest) {
    if (!follow(call.receiver(), nest)) {
      call.operands().stream().skip(1).forEach(operand -> inspect(operand, nest));
      call.loopOperands().forEach(body -> inspect(body, nest.enter(false)));
      return false;
    }
    Set<Invocation> forms = new LinkedHashSet<>();
    Stream.of(call.formOnSequence(), call.formFor(ANY_RECORD), formOnCursor(call))
        .filter(Objects::nonNull)
        .forEach(forms::add);
    reach.expose(forms.isEmpty());
    boolean marked = false;
    for (Invocation form : forms) {
      Step step = Calls.stepOf(form, reach.context(), false);
      marked |= step != null ? steps.follow(step, nest) : declared(form, nest);
    }
    return marked;
  }

  private static boolean isPlainJoin(Invocation form) {
    return form.declaration().records() == SplFunction.Records.JOINS
        && form.arguments().get(0) instanceof Argument.Repeated
        && !form.arguments().contains(new Argument.Fixed(true));
  }

  private boolean join(Invocation form, LoopNest nest) {
    boolean any = false;
    boolean byWholeMembers = false;
    for (Argument input : ((Argument.Repeated) form.arguments().get(0)).elements()) {
      List<Expr> members = new ArrayList<>();
      List<Expr> keys = new ArrayList<>();
      List<FieldName> names = new ArrayList<>();
      input.collect(members, keys);
      addNames(input, names);
      byWholeMembers |= keys.isEmpty();
      for (Expr operand : members) {
        boolean marked = follow(operand, nest);
        keys.forEach(key -> inspect(key, nest.enter(marked)));
        any |= reach.define(names.isEmpty() ? operand.defaultName() : names.get(0).name(), marked);
      }
    }
    reach.expose(any && byWholeMembers);
    return any;
  }

  private static @Nullable Invocation formOnCursor(MemberCall call) {
    for (Invocation form : call.forms()) {
      Class<?> receiver = form.receiverType();
      if (receiver == null
          ? form.declaration().cursor() != SplFunction.OnCursor.NO
          : receiver.isAssignableFrom(Cursor.class)) {
        return form;
      }
    }
    return null;
  }

  /** A call on a marked receiver, of which only the declaration is known. */
  private boolean declared(Invocation form, LoopNest nest) {
    SplFunction.Records records = form.declaration().records();
    List<FieldName> names = names(form);
    reach.expose(records != SplFunction.Records.PASSES && records != SplFunction.Records.REDUCES);
    reach.expose(names.isEmpty() && mayStandForMember(form));
    for (FieldName name : names) {
      // A function that changes records names fields that they have; any other may be naming its
      // own.
      boolean exists = !form.declaration().pure();
      reach.expose(reach.read(name.name(), exists) || name.number() > 0);
      if (!exists && form.makesStep()) {
        reach.define(name.name(), false);
      }
    }
    form.operands().forEach(operand -> inspect(operand, nest));
    // With names, its expressions may loop over an argument, as a dimension's keys do.
    LoopNest inner = (names.isEmpty() ? nest : nest.enter(false)).enter(true);
    form.loopOperands().forEach(body -> inspect(body, inner));
    return records == SplFunction.Records.PASSES;
  }

  /** Whether expressions were left out, in whose place a function may take whole members. */
  private static boolean mayStandForMember(Invocation form) {
    List<Class<?>> types = List.of(form.method().getParameterTypes());
    return form.receiverType() != Cursor.class
        && form.loopOperands().isEmpty()
        && (types.contains(List.class) || types.contains(MemberExpr.class));
  }

  private static List<FieldName> names(Invocation form) {
    List<FieldName> names = new ArrayList<>();
    form.arguments().forEach(argument -> addNames(argument, names));
    return names;
  }

  private static void addNames(@Nullable Object part, List<FieldName> names) {
    if (part instanceof FieldName name) {
      names.add(name);
    } else if (part instanceof List<?> parts) {
      parts.forEach(each -> addNames(each, names));
    } else if (part instanceof Argument.Repeated repeated) {
      addNames(repeated.elements(), names);
    } else if (part instanceof Argument.Compound compound) {
      addNames(compound.components(), names);
    } else if (part instanceof Argument.Fixed fixed) {
      addNames(fixed.fixed(), names);
    } else if (part instanceof Record && !(part instanceof Argument)) {
      for (RecordComponent component : part.getClass().getRecordComponents()) {
        try {
          addNames(component.getAccessor().invoke(part), names);
        } catch (ReflectiveOperationException e) {
          throw SplException.from(e);
        }
      }
    }
  }
}
