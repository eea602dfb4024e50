package dev.spar.core.function;

import dev.spar.core.error.Location;
import dev.spar.core.expr.Assignable;
import dev.spar.core.expr.Context;
import dev.spar.core.expr.Expr;
import dev.spar.core.expr.Index;
import dev.spar.core.expr.Name;
import dev.spar.core.expr.Scope;
import dev.spar.core.expr.Traits;
import dev.spar.core.expr.Variable;
import dev.spar.core.expr.VariableUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code name(x)}: a member of the variable of that name if there is one, and otherwise a call. */
public final class Hideable extends Expr implements VariableUse, Assignable, Chainable {
  private final Variable variable;
  private final Index member;
  private final Expr call;

  private final @Nullable Name field;
  private final int use;

  /**
   * @param field if nothing of that name can be called, so that it may also be a field's member
   * @param use for a built-in function, as in {@link Scope#keepFunction}; else -1
   */
  public Hideable(
      Location location,
      Variable variable,
      Index member,
      Expr call,
      @Nullable Name field,
      int use) {
    super(location);
    this.use = use;
    this.field = field;
    this.variable = variable;
    this.member = member;
    this.call = call;
  }

  @Override
  public Variable variable() {
    return variable;
  }

  /** What it means while the variables stay as they are. */
  public Expr meaning(Context context) {
    Scope scope = context.scope();
    if (use >= 0 && (scope.keepsFunction(use) || !variable.exists(scope))) {
      scope.keepFunction(use);
      return call;
    }
    return variable.exists(context.scope()) || (field != null && field.isField(context))
        ? member
        : call;
  }

  /** Its meaning as a field's member, if no variable has its name and nothing callable does. */
  public @Nullable Expr asFieldMember() {
    return field == null ? null : member;
  }

  public boolean isBuiltIn() {
    return use >= 0;
  }

  public Index member() {
    return member;
  }

  public Expr call() {
    return call;
  }

  @Override
  public @Nullable Object eval(Context context) {
    return meaning(context).eval(context);
  }

  @Override
  public @Nullable Object evalRope(Context context) {
    return meaning(context).evalRope(context);
  }

  @Override
  public @Nullable Object evalChain(Context context) {
    Expr meaning = meaning(context);
    return meaning instanceof Chainable chain ? chain.evalChain(context) : meaning.eval(context);
  }

  @Override
  public void assign(Context context, @Nullable Object value) {
    member.assign(context, value);
  }

  @Override
  public List<Expr> operands() {
    return List.of(call);
  }

  @Override
  protected Traits ownTraits() {
    return Traits.naming(variable.name());
  }
}
